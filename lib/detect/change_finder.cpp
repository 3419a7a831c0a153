#include "detect/change_finder.h"

#include <cstring>

namespace subcat {
namespace {

constexpr int kBlock = 16;
// Mean differences in grey levels. Noise lifts single blocks above the first, but seldom two that touch.
constexpr int kChange = 4;
constexpr int kLoneChange = 16;
constexpr double kMostChanged = 0.3;

int difference(const ImageView& a, const ImageView& b) {
  int sum = 0;
  for (int y = 0; y < kBlock; ++y) {
    for (int x = 0; x < kBlock; ++x) sum += std::abs(a.row(y)[x] - b.row(y)[x]);
  }
  return sum;
}

}  // namespace

std::optional<std::vector<Box>> ChangeFinder::update(const ImageView& frame) {
  const bool comparable = frame.width == reference_.width() && frame.height == reference_.height() &&
                          std::min(frame.width, frame.height) >= kBlock;
  const int columns = (frame.width + kBlock - 1) / kBlock;
  const int rows = comparable ? (frame.height + kBlock - 1) / kBlock : 0;
  // The last block of a row or column overlaps the one before.
  const auto corner = [&](int i) {
    return std::pair(std::min(i % columns * kBlock, frame.width - kBlock),
                     std::min(i / columns * kBlock, frame.height - kBlock));
  };
  std::vector<int> differences(static_cast<size_t>(columns) * rows);
  for (int i = 0; i < columns * rows; ++i) {
    const auto [x, y] = corner(i);
    differences[i] =
        difference(frame.crop(x, y, kBlock, kBlock), reference_.view().crop(x, y, kBlock, kBlock));
  }
  const auto exceeds = [&](int i, int mean) {
    return i >= 0 && i < columns * rows && differences[i] > mean * kBlock * kBlock;
  };
  std::vector<Box> changed;
  for (int i = 0; i < columns * rows; ++i) {
    const bool has_company = exceeds(i - columns, kChange) || exceeds(i + columns, kChange) ||
                             (i % columns > 0 && exceeds(i - 1, kChange)) ||
                             ((i + 1) % columns > 0 && exceeds(i + 1, kChange));
    if (!exceeds(i, has_company ? kChange : kLoneChange)) continue;
    const auto [x, y] = corner(i);
    changed.push_back({static_cast<float>(x), static_cast<float>(y), kBlock, kBlock});
  }
  if (!comparable ||
      static_cast<double>(changed.size()) * kBlock * kBlock > kMostChanged * frame.width * frame.height) {
    reference_ = Image(frame);
    return std::nullopt;
  }
  for (const Box& block : changed) {
    const auto x = static_cast<int>(block.x);
    for (int y = static_cast<int>(block.y); y < static_cast<int>(block.bottom()); ++y) {
      std::memcpy(reference_.row(y) + x, frame.row(y) + x, kBlock);
    }
  }
  return grow_and_merge(std::move(changed), 1, 1);
}

std::vector<Box> grow_and_merge(std::vector<Box> areas, float margin_x, float margin_y) {
  std::vector<Box> merged;
  for (Box& area : areas) {
    area = rounded(
        Box::around(area.center_x(), area.center_y(), area.width + 2 * margin_x, area.height + 2 * margin_y));
    const auto meets = [&](const Box& other) { return intersection(area, other).area() > 0; };
    for (auto other = merged.begin();
         (other = std::find_if(merged.begin(), merged.end(), meets)) != merged.end();) {
      area = hull(area, *other);
      merged.erase(other);
    }
    merged.push_back(area);
  }
  return merged;
}

}  // namespace subcat
