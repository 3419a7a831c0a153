#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "console/path.h"
#include "subcat/error.h"

namespace subcat::tool {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }
  /// Opens the same file, even if that has no name.
  Path path() const { return "/proc/self/fd/" + std::to_string(number_); }

  /// Returns false, with `errno` set, unless all is written.
  bool write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(number_, bytes.data(), bytes.size());
      if (written < 0) return false;
      bytes.remove_prefix(written);
    }
    return true;
  }

 private:
  int number_;
};

inline Error write_error(const Path& file, int cause = errno) {
  return {file, "cannot be written: " + std::generic_category().message(cause)};
}

}  // namespace subcat::tool
