#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "subcat/filter.h"
#include "subcat/hog.h"

namespace subcat::test {

/// Runs `check` once for each of Highway's targets that is both compiled in and present. It may take the
/// target.
template <typename Check>
void on_every_target(const Check& check) {
  const auto run = [&](int64_t target) {
    SCOPED_TRACE(hwy::TargetName(target));
    if constexpr (std::is_invocable_v<Check, int64_t>) {
      check(target);
    } else {
      check();
    }
  };
#ifdef HWY_COMPILE_ONLY_STATIC
  run(HWY_STATIC_TARGET);
#else
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    run(target);
  }
  hwy::SetSupportedTargetsForTest(0);
#endif
}

class Dice {
 public:
  int roll(int least, int most) { return std::uniform_int_distribution(least, most)(engine_); }

  /// Its allocation ends with its last pixel, so that sanitizers see any read beyond.
  Image image(int width, int height) {
    Image result(width, height);
    for (int i = 0; i < width * height; ++i) result.row(0)[i] = roll(0, 255) >> (i / 7 % 3 * 3);
    return result;
  }

  FeatureMap features(int columns, int rows, int least = 0, int channels = kChannels) {
    FeatureMap map(FeatureTraits{.channels = channels, .scale = kFeatureScale});
    map.reshape(columns, rows);
    for (int y = 0; y < rows; ++y)
      std::generate_n(map.at({0, y}), columns * channels, [&] { return roll(least, kMaxFeature); });
    return map;
  }

  std::vector<int8_t> weights(int count, int least = INT8_MIN, int most = INT8_MAX) {
    std::vector<int8_t> result(count);
    for (int8_t& weight : result) weight = static_cast<int8_t>(roll(least, most));
    return result;
  }

  Filter filter(int columns, int rows, int channels = kChannels) {
    return {columns, rows, 0.01F, weights(columns * rows * channels)};
  }

 private:
  std::mt19937 engine_{1};
};

inline int32_t plain_dot(const Filter& filter, const FeatureMap& features, Cell corner) {
  int32_t sum = 0;
  auto weight = filter.weights.begin();
  for (int y = 0; y < filter.rows; ++y) {
    for (int i = 0; i < filter.columns * filter.channels(); ++i)
      sum += *weight++ * features.at({corner.x, corner.y + y})[i];
  }
  return sum;
}

}  // namespace subcat::test
