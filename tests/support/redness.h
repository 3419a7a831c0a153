// Features unlike HOG in every trait, and a model on them that finds red squares.
#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "subcat/model.h"

namespace subcat::test {

/// The last channel holds by how much a cell's red exceeds its blue.
class Redness : public FeatureExtractor {
 public:
  static constexpr int kCell = 16;
  static constexpr int kLength = 64;

  explicit Redness(int level_step, int divisor = 2)
      : FeatureExtractor({.kind = "redness",
                          .cell_size = kCell,
                          .channels = kLength,
                          .scale = 100,
                          .needs_color = true,
                          .finest_level = -5,
                          .level_step = level_step,
                          .whole_levels = true}),
        divisor_(divisor) {}

  std::unique_ptr<Scratch> make_scratch() const override { return std::make_unique<Pixels>(); }

  void compute(const ScaledFrame& frame, int level, const CellArea& area, Scratch& scratch,
               FeatureMap& features) const override {
    RgbImage& rgb = static_cast<Pixels&>(scratch).rgb;
    frame.rgb(level, rgb);
    tbb::parallel_for(0, area.y.size(), [&](int y) {
      for (int x = 0; x < area.x.size(); ++x) {
        int sum = 0;
        for (int v = y * kCell; v < std::min((y + 1) * kCell, rgb.height()); ++v) {
          for (int u = x * kCell; u < std::min((x + 1) * kCell, rgb.width()); ++u)
            sum += std::max(rgb.planes[0].row(v)[u] - rgb.planes[2].row(v)[u], 0);
        }
        std::fill_n(features.at({x, y}), kLength, 0);
        features.at({x, y})[kLength - 1] = static_cast<uint8_t>(sum / (kCell * kCell * divisor_));
      }
    });
    const std::lock_guard lock(mutex_);
    levels_.insert(level);
  }

  /// Those computed so far, each as often as it was.
  const std::multiset<int>& levels() const { return levels_; }

 private:
  struct Pixels : Scratch {
    RgbImage rgb;
  };

  bool has_parameters_of(const FeatureExtractor& other) const override {
    return divisor_ == static_cast<const Redness&>(other).divisor_;
  }

  int divisor_;
  mutable std::mutex mutex_;  // Guards `levels_`.
  mutable std::multiset<int> levels_;
};

/// It fires on a red cell among others that are not, and takes it for the middle of `object_cells`.
inline Mixture red_squares(const std::string& label, SharedExtractor extractor, float object_cells = 1) {
  std::vector<float> weights(size_t{9} * Redness::kLength);
  for (int cell = 0; cell < 9; ++cell) weights[(cell + 1) * Redness::kLength - 1] = cell == 4 ? 1 : -0.5F;
  return {.label = label,
          .subcategories = {{.root = Filter::quantize(3, 3, weights),
                             .bias = -1,
                             .object_columns = object_cells,
                             .object_rows = object_cells}},
          .score_floor = 0,
          .threshold = 0.1F,
          .extractor = std::move(extractor)};
}

}  // namespace subcat::test
