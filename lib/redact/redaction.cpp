#include "subcat/redaction.h"

#include <utility>
#include <vector>

namespace subcat {
namespace {

constexpr int kBlocksAcross = 4;
constexpr int kMostBlocks = 12;  // Along the longer side.
constexpr int kLeastBlock = 4;   // In samples.

// One axis of the area and of its grid.
struct Axis {
  int first;
  int length;
  int blocks = 1;

  Axis(float from, float to, int size)
      : first(static_cast<int>(std::floor(std::clamp(from, 0.F, static_cast<float>(size))))),
        length(static_cast<int>(std::ceil(std::clamp(to, 0.F, static_cast<float>(size)))) - first) {}

  int block_of(int i) const { return i * blocks / length; }
  int start_of(int block) const { return (block * length + blocks - 1) / blocks; }
  float position_of(int i, bool smooth) const {
    if (!smooth) return static_cast<float>(block_of(i));
    const float position =
        (static_cast<float>(i) + 0.5F) * static_cast<float>(blocks) / static_cast<float>(length);
    return std::clamp(position - 0.5F, 0.F, static_cast<float>(blocks - 1));
  }
};

float interpolate(const float* values, ptrdiff_t step, float position) {
  const auto index = static_cast<int>(position);
  const float fraction = position - static_cast<float>(index);
  const float value = values[index * step];
  return fraction > 0 ? value + fraction * (values[(index + 1) * step] - value) : value;
}

}  // namespace

std::vector<Box> in_hiding_order(std::vector<Box> areas) {
  std::ranges::stable_sort(areas, {}, &Box::area);
  areas.erase(std::unique(areas.begin(), areas.end()), areas.end());
  return areas;
}

void redact(const Component& component, const Box& area, RedactionMethod method) {
  Axis across(area.x, area.right(), component.width);
  Axis down(area.y, area.bottom(), component.height);
  if (across.length <= 0 || down.length <= 0) return;
  const auto sample = [&](int x, int y) -> uint8_t& {
    return component.data[(down.first + y) * component.stride +
                          static_cast<ptrdiff_t>(across.first + x) * component.step];
  };
  const int block = std::max(std::min(across.length, down.length) / kBlocksAcross, kLeastBlock);
  for (Axis* axis : {&across, &down}) axis->blocks = std::clamp(axis->length / block, 1, kMostBlocks);

  std::vector<float> means(static_cast<size_t>(across.blocks) * down.blocks, component.black);
  if (method != RedactionMethod::kFill) {
    std::vector<std::pair<double, int>> sums(means.size());
    for (int y = 0; y < down.length; ++y) {
      const int row = down.block_of(y) * across.blocks;
      for (int i = 0; i < across.blocks; ++i) {
        const int first = across.start_of(i);
        const int end = across.start_of(i + 1);
        int sum = 0;
        for (int x = first; x < end; ++x) sum += sample(x, y);
        sums[row + i].first += sum;
        sums[row + i].second += end - first;
      }
    }
    for (size_t i = 0; i < means.size(); ++i) means[i] = static_cast<float>(sums[i].first / sums[i].second);
  }
  const bool smooth = method == RedactionMethod::kBlur;
  std::vector<float> columns(across.length);
  for (int x = 0; x < across.length; ++x) columns[x] = across.position_of(x, smooth);
  std::vector<float> row(across.blocks);
  std::vector<uint8_t> line(across.length);
  float drawn = -1;  // The position that `line` holds.
  for (int y = 0; y < down.length; ++y) {
    if (const float position = down.position_of(y, smooth); std::exchange(drawn, position) != position) {
      for (int i = 0; i < across.blocks; ++i) row[i] = interpolate(&means[i], across.blocks, position);
      for (int x = 0; x < across.length; ++x)
        line[x] = static_cast<uint8_t>(interpolate(row.data(), 1, columns[x]));
    }
    uint8_t* out = &sample(0, y);
    if (component.step == 1) {
      std::ranges::copy(line, out);
    } else {
      for (const uint8_t value : line) *std::exchange(out, out + component.step) = value;
    }
  }
}

}  // namespace subcat
