#pragma once

#include <mutex>
#include <stdexcept>
#include <string>

#include "console/descriptor.h"
#include "subcat/outputs.h"

namespace subcat::tool {

/// Not an Error, as that would end only the present input.
struct LogError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Lines, each written at once, so that a reader is never behind and a kill leaves whole lines. Thread-safe.
class Log {
 public:
  /// `path` is empty for standard output. An existing file is added to if `append` is set or it holds a
  /// camera's history; else it stays until there is a line to put in it. `heading` begins a new file.
  Log(Path path, bool append, std::string heading = {})
      : path_(std::move(path)),
        append_(append || holds_camera_history(path_)),
        heading_(std::move(heading)) {}

  void write(const std::string& line) { put(line + '\n'); }
  /// Takes `earlier` lines out of the end of a file, if they are still there, and adds `lines`. Other
  /// processes may do the same meanwhile.
  void revise(const std::string& earlier, const std::string& lines);
  /// Makes the file even if no line comes.
  void begin() { put({}); }

 private:
  void put(const std::string& text);

  std::mutex mutex_;  // Guards the file.
  Path path_;
  bool append_;
  std::string heading_;
  Descriptor file_;
};

}  // namespace subcat::tool
