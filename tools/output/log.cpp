#include "output/log.h"

#include <fcntl.h>

#include <sys/file.h>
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

void Log::revise(const std::string& earlier, const std::string& lines) {
  constexpr off_t kSearched = 1 << 18;  // Beside the earlier lines: what others may have added since.
  begin();
  const std::lock_guard lock(mutex_);
  const Descriptor file(open(file_.path().c_str(), O_RDWR | O_CLOEXEC));
  flock(file.number(), LOCK_EX);
  const off_t size = std::max<off_t>(lseek(file.number(), 0, SEEK_END), 0);
  std::string tail(earlier.empty() ? 0 : std::min<off_t>(size, kSearched + std::ssize(earlier)), '\0');
  const bool is_read =
      pread(file.number(), tail.data(), tail.size(), size - std::ssize(tail)) == std::ssize(tail);
  tail.erase(0, tail.rfind(earlier));
  // It is written over, and not cut first, so that a kill at any moment leaves the counts.
  const auto put_at_tail = [&, start = size - std::ssize(tail)](const std::string& text) {
    return lseek(file.number(), start, SEEK_SET) == start && file.write(text) &&
           ftruncate(file.number(), start + std::ssize(text)) == 0;
  };
  if (is_read && put_at_tail(tail.substr(std::min(earlier.size(), tail.size())) + lines)) return;
  const int cause = errno;
  if (is_read) put_at_tail(tail);
  throw LogError(write_error(path_, cause).what());
}

}  // namespace subcat::tool
