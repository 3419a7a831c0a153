#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "subcat/export.h"

namespace subcat {

/// Bad input or a failed file operation. The message is fit to show to a user.
class SUBCAT_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause), cause_at_(file.native().size() + 2) {}

  /// The message without the file that it begins with.
  const char* cause() const { return what() + cause_at_; }

 private:
  size_t cause_at_ = 0;
};

}  // namespace subcat
