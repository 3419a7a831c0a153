#pragma once

#include <stdexcept>
#include <string>

#include "support/descriptor.h"

namespace subcat::tool {

/// Not an Error, as that would end only the present input.
struct LogError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Lines of JSON, each written at once, so that a reader is never behind and a kill leaves whole lines.
class Log {
 public:
  /// Empty for standard output. An existing file stays until there is a line to put in it.
  explicit Log(Path path) : path_(std::move(path)) {}

  void write(const std::string& line);

 private:
  Path path_;
  Descriptor file_;
  off_t size_ = 0;
};

}  // namespace subcat::tool
