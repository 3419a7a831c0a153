#include "track/camera_motion.h"

#include <cmath>
#include <tuple>
#include <utility>

namespace subcat {

CameraMotion::Thumbnail CameraMotion::thumbnail_of(const FrameView& frame) {
  std::array<int, size_t{2} * kColumns> columns{};
  for (int x = 0; x < 2 * kColumns; ++x)
    columns[x] = x * frame.pixels.width / (2 * kColumns) * frame.layout.step + frame.layout.green;
  Thumbnail thumbnail;
  for (int y = 0; y < kRows; ++y) {
    const uint8_t* upper = frame.pixels.row(2 * y * frame.pixels.height / (2 * kRows));
    const uint8_t* lower = frame.pixels.row((2 * y + 1) * frame.pixels.height / (2 * kRows));
    for (int x = 0; x < kColumns; ++x) {
      const int left = columns[2 * x];
      const int right = columns[2 * x + 1];
      thumbnail[y * kColumns + x] = (upper[left] + upper[right] + lower[left] + lower[right]) / 4;
    }
  }
  return thumbnail;
}

int CameraMotion::difference(const Thumbnail& now, int dx, int dy) const {
  int sum = 0;
  for (int y = kReach; y < kRows - kReach; ++y) {
    const uint8_t* before = &last_[y * kColumns + kReach];
    const uint8_t* after = &now[(y + dy) * kColumns + kReach + dx];
    for (int x = 0; x < kColumns - 2 * kReach; ++x) sum += std::abs(before[x] - after[x]);
  }
  return sum;
}

// By correlation, which a flash or a change of exposure leaves high.
bool CameraMotion::is_unlike(const Thumbnail& now, int dx, int dy) const {
  constexpr double kLeastCorrelation = 0.35;
  constexpr double kFlat = 4;  // A variance.
  double count = 0, a = 0, b = 0, aa = 0, bb = 0, ab = 0;
  for (int y = kReach; y < kRows - kReach; ++y) {
    for (int x = kReach; x < kColumns - kReach; ++x, ++count) {
      const double before = last_[y * kColumns + x];
      const double after = now[(y + dy) * kColumns + x + dx];
      a += before, b += after, aa += before * before, bb += after * after, ab += before * after;
    }
  }
  const auto covariance = [&](double products, double first, double second) {
    return (products - first * second / count) / count + kFlat;
  };
  return covariance(ab, a, b) < kLeastCorrelation * std::sqrt(covariance(aa, a, a) * covariance(bb, b, b));
}

Point CameraMotion::update(const FrameView& frame) {
  constexpr int kNoise = 5;
  const Thumbnail now = thumbnail_of(frame);
  size_t changed = 0;
  for (size_t i = 0; i < now.size(); ++i) changed += std::abs(now[i] - last_[i]) > kNoise ? 1 : 0;
  Point shift;
  bool unlike = false;
  // Objects change less of the picture than a moving camera does.
  if (std::exchange(known_, true) && changed > now.size() / 4) {
    const int still = difference(now, 0, 0);
    std::tuple best(still, 0, 0);
    for (int dy = 1 - kReach; dy < kReach; ++dy) {
      for (int dx = 1 - kReach; dx < kReach; ++dx) best = std::min(best, {difference(now, dx, dy), dx, dy});
    }
    const auto [least, x, y] = best;
    unlike = changed > now.size() / 2 && is_unlike(now, x, y);
    // The tip of the V through three differences.
    const auto fraction = [lowest = least](int before, int after) {
      return static_cast<float>(before - after) /
             static_cast<float>(2 * std::max(std::max(before, after) - lowest, 1));
    };
    if (4 * least < 3 * still) {
      shift = {(static_cast<float>(x) + fraction(difference(now, x - 1, y), difference(now, x + 1, y))) *
                   static_cast<float>(frame.pixels.width) / kColumns,
               (static_cast<float>(y) + fraction(difference(now, x, y - 1), difference(now, x, y + 1))) *
                   static_cast<float>(frame.pixels.height) / kRows};
    }
  }
  unlike_frames_ = unlike ? unlike_frames_ + 1 : 0;
  last_ = now;
  return shift;
}

}  // namespace subcat
