#include "support/log.h"

#include <fcntl.h>

#include <tuple>

namespace subcat::tool {

void Log::write(const std::string& line) {
  if (!file_) {
    file_ = Descriptor(path_.empty() ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  }
  if (file_ && file_.write(line + '\n')) {
    size_ += std::ssize(line) + 1;
    return;
  }
  const int cause = errno;
  if (!path_.empty()) std::ignore = ftruncate(file_.number(), size_);
  throw LogError(write_error(path_.empty() ? "standard output" : path_, cause).what());
}

}  // namespace subcat::tool
