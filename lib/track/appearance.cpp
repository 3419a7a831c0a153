#include "track/appearance.h"

#include <array>

namespace subcat {
namespace {

// Brightness from 0 to 255, then blueness and redness about 0.
std::array<float, 3> color_at(const FrameView& frame, int x, int y) {
  const auto [step, red, green, blue] = frame.layout;
  const uint8_t* pixel = frame.pixels.row(y) + x * step;
  std::array<float, 3> rgb = {static_cast<float>(pixel[red]), static_cast<float>(pixel[green]),
                              static_cast<float>(pixel[blue])};
  if (const auto& [u, v, chroma_step] = frame.chroma; u.data) {
    const int row = y * u.height / frame.pixels.height;
    const int column = x * u.width / frame.pixels.width * chroma_step;
    const float first = u.row(row)[column];
    const float second = v.row(row)[column];
    if (frame.matrix != ColorMatrix::kGbr) return {rgb[1], first - 128, second - 128};
    rgb = {second, rgb[1], first};
  }
  const float luma = 0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2];
  return {luma, 0.564F * (rgb[2] - luma), 0.713F * (rgb[0] - luma)};
}

}  // namespace

Appearance::Appearance(const FrameView& frame, const Box& box) {
  constexpr int kColumns = 6;
  constexpr int kRowsEach = 8;
  constexpr float kUsualColor = 16;  // Most things are nearly grey, so the bins are finest there.
  roots_.setZero();
  // The rim is mostly background.
  const auto position = [](int i, int count, float center, float length, int size) {
    return static_cast<int>(
        std::clamp(center + ((static_cast<float>(i) + 0.5F) / static_cast<float>(count) - 0.5F) * length, 0.F,
                   static_cast<float>(size - 1)));
  };
  for (int row = 0; row < kBands * kRowsEach; ++row) {
    const int y = position(row, kBands * kRowsEach, box.center_y(), 0.8F * box.height, frame.pixels.height);
    for (int column = 0; column < kColumns; ++column) {
      const auto color = color_at(
          frame, position(column, kColumns, box.center_x(), 0.5F * box.width, frame.pixels.width), y);
      for (int c = 0; c < 3; ++c) {
        const float share =
            c == 0 ? color[0] / 256 : 0.5F + 0.5F * color[c] / (std::abs(color[c]) + kUsualColor);
        const float place = share * (kBins - 1);
        const int bin = (row / kRowsEach * 3 + c) * kBins + static_cast<int>(place);
        const float beyond = place - std::floor(place);
        roots_[bin] += 1 - beyond;
        roots_[bin + 1] += beyond;
      }
    }
  }
  roots_ = roots_.cwiseSqrt().normalized();
}

}  // namespace subcat
