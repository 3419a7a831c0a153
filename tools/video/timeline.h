#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace subcat::tool {

/// Turns a stream's timestamps, which may be missing, repeat or go back, into times that always advance. All
/// are in nanoseconds.
class Timeline {
 public:
  int64_t place(std::optional<int64_t> stamp, int64_t duration) {
    int64_t time = end_;
    if (stamp && stamp != last_stamp_) {
      // After a small step back the stream catches up, and so stays with its sound. After a large one it goes
      // on.
      if (last_ && *stamp + offset_ < *last_ - kLargeStep) offset_ = end_ - *stamp;
      time = last_ ? std::max(*stamp + offset_, *last_ + kLeastStep) : *stamp;
      last_stamp_ = stamp;
    }
    last_ = time;
    end_ = time + std::max(duration, kLeastStep);
    return time;
  }

 private:
  static constexpr int64_t kLeastStep = 1'000'000;  // Matroska counts in milliseconds.
  static constexpr int64_t kLargeStep = 500'000'000;

  std::optional<int64_t> last_stamp_;
  std::optional<int64_t> last_;
  int64_t end_ = 0;
  int64_t offset_ = 0;
};

}  // namespace subcat::tool
