#include "track/pixel_patch.h"

#include <limits>
#include <tuple>

namespace subcat {

PixelPatch::PixelPatch(const FrameView& frame, const Box& box) : box_(box), samples_(sample(frame, box)) {}

PixelPatch::Samples PixelPatch::sample(const FrameView& frame, const Box& box) {
  constexpr float kMiddle = 0.7F;  // The rim is mostly background.
  const auto position = [](int i, float center, float length, int size) {
    const float offset = ((static_cast<float>(i) + 0.5F) / kSide - 0.5F) * kMiddle * length;
    return static_cast<int>(std::clamp(center + offset, 0.F, static_cast<float>(size - 1)));
  };
  std::array<int, kSide> columns{};
  for (int x = 0; x < kSide; ++x) {
    columns[x] =
        position(x, box.center_x(), box.width, frame.pixels.width) * frame.layout.step + frame.layout.green;
  }
  Samples samples;
  for (int y = 0; y < kSide; ++y) {
    const uint8_t* row = frame.pixels.row(position(y, box.center_y(), box.height, frame.pixels.height));
    for (int x = 0; x < kSide; ++x) samples[y * kSide + x] = row[columns[x]];
  }
  return samples;
}

std::optional<Box> PixelPatch::find(const FrameView& frame, const Box& expected) const {
  constexpr int kSteps = 8;          // Each way.
  constexpr float kReach = 0.3F;     // In sizes.
  constexpr float kDistinct = 0.6F;  // The best difference, as a share of the mean.
  const float step = kReach * std::sqrt(box_.area()) / kSteps;
  Box best;
  float least = std::numeric_limits<float>::infinity();
  float mean = 0;
  for (int dy = -kSteps; dy <= kSteps; ++dy) {
    for (int dx = -kSteps; dx <= kSteps; ++dx) {
      const Box box =
          Box::around(expected.center_x() + step * static_cast<float>(dx),
                      expected.center_y() + step * static_cast<float>(dy), box_.width, box_.height);
      const Samples samples = sample(frame, box);
      int difference = 0;
      for (size_t i = 0; i < samples.size(); ++i) difference += std::abs(samples[i] - samples_[i]);
      mean += static_cast<float>(difference) / ((2 * kSteps + 1) * (2 * kSteps + 1));
      // Of places that match alike, the one nearest to the prediction wins.
      const float cost = static_cast<float>(difference) *
                         (1 + 0.2F * static_cast<float>(dx * dx + dy * dy) / (kSteps * kSteps));
      if (cost < least) std::tie(least, best) = std::pair(cost, box);
    }
  }
  return least < kDistinct * mean ? std::optional(best) : std::nullopt;
}

}  // namespace subcat
