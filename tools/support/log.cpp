#include "support/log.h"

#include <fcntl.h>

#include <tuple>

namespace subcat::tool {
namespace {

// A power cut can leave half a line.
bool ends_within_line(const Path& path, off_t size) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  char last = '\n';
  return pread(file.number(), &last, 1, size - 1) == 1 && last != '\n';
}

}  // namespace

void Log::put(const std::string& text) {
  const std::lock_guard lock(mutex_);
  const bool first = !file_;
  if (first) {
    file_ = Descriptor(
        path_.empty()
            ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
            : open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (append_ ? 0 : O_TRUNC), 0666));
  }
  // Asked each time, as logrotate may have emptied the file.
  const off_t size = file_ && !path_.empty() ? lseek(file_.number(), 0, SEEK_END) : -1;
  const std::string before = size == 0 || (size < 0 && first)                     ? heading_
                             : first && size > 0 && ends_within_line(path_, size) ? "\n"
                                                                                  : "";
  if (file_ && file_.write(before + text)) return;
  const int cause = errno;
  if (size >= 0) std::ignore = ftruncate(file_.number(), size);
  throw LogError(write_error(path_.empty() ? "standard output" : path_, cause).what());
}

}  // namespace subcat::tool
