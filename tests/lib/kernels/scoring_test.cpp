#include "every_target.h"
#include "kernels/correlate.h"
#include "kernels/distance_transform.h"
#include "kernels/sketch.h"

namespace subcat::test {
namespace {

void expect_plain_correlation(const Filter& filter, const FeatureMap& features, Cell corner, int columns,
                              int rows) {
  const int pitch = kernels::whole_groups(columns);
  on_every_target([&] {
    std::vector<int32_t> results(size_t{1} * pitch * rows);
    kernels::correlate(filter, features, corner, columns, rows, results.data());
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < columns; ++x)
        ASSERT_EQ(results[y * pitch + x], plain_dot(filter, features, {corner.x + x, corner.y + y}));
    }
    EXPECT_EQ(kernels::dot(filter, features, corner), results[0]);
  });
}

TEST(Correlation, MatchesThePlainVersion) {
  Dice dice;
  const std::array maps{dice.features(30, 20), dice.features(30, 20, 0, 64), dice.features(31, 20, 0, 96)};
  for (int trial = 0; trial < 110; ++trial) {
    const FeatureMap& features = maps.at(trial < 70 ? 0 : 1 + trial % 2);
    Filter filter = dice.filter(1 + trial % 7, 1 + trial % 9, features.channels());
    // Smaller weights are summed in longer runs.
    for (int8_t& weight : filter.weights) weight = static_cast<int8_t>(weight / (1 + trial % 4));
    expect_plain_correlation(filter, features, {dice.roll(-6, 9), dice.roll(-6, 7)}, dice.roll(1, 16),
                             1 + trial % 10);
  }
}

TEST(Correlation, IsExactAtTheEdgeOf16Bits) {
  for (const int feature : {0, kMaxFeature}) {
    FeatureMap features = Dice().features(16, 1);
    std::fill_n(features.at({}), 16 * kChannels, feature);
    for (int weight = INT8_MIN; weight <= INT8_MAX; ++weight)
      expect_plain_correlation({7, 1, 1, Dice().weights(7 * kChannels, weight, weight)}, features, {}, 8, 1);
  }
}

TEST(Correlation, CannotSaturate) {
  const FeatureMap features = Dice().features(72, 64, kMaxFeature);
  for (const int weight : {INT8_MIN, INT8_MAX}) {
    const Filter largest{2 * kMaxRootSide, 2 * kMaxRootSide, 1,
                         Dice().weights(64 * 64 * kChannels, weight, weight)};
    expect_plain_correlation(largest, features, {}, 1, 1);
  }
}

TEST(DistanceTransform, MatchesBruteForce) {
  constexpr float kUnit = 4e-5F;
  Dice dice;
  const auto cost = [&] {
    return ShiftCost{static_cast<float>(dice.roll(0, 50)) / 1000,
                     static_cast<float>(dice.roll(-50, 50)) / 1000};
  };
  for (int trial = 0; trial < 200; ++trial) {
    const Part part{dice.filter(1, 1), {}, cost(), cost()};
    std::array<int32_t, size_t{kernels::kShifts} * kernels::kShiftPitch> responses{};
    for (int32_t& response : responses) response = dice.roll(-9000, 9000);
    const auto score = [&](Cell shift) {
      const int32_t response =
          responses.at((shift.y + kMaxPartShift) * kernels::kShiftPitch + shift.x + kMaxPartShift);
      return static_cast<float>(response) * kUnit - part.cost_x(shift.x) - part.cost_y(shift.y);
    };
    float best = -1e9F;
    for (int y = -kMaxPartShift; y <= kMaxPartShift; ++y) {
      for (int x = -kMaxPartShift; x <= kMaxPartShift; ++x) best = std::max(best, score({x, y}));
    }
    on_every_target([&] {
      const kernels::BestShift found = kernels::distance_transform(part, responses.data(), kUnit);
      EXPECT_NEAR(found.score, best, 1e-5);
      EXPECT_NEAR(score(found.shift), best, 1e-5);
    });
  }
}

int sketch_value(const SketchChannel& channel, const FeatureMap& features, Cell cell) {
  const float response =
      static_cast<float>(plain_dot(channel.weights, features, cell)) * channel.weights.unit(features);
  return static_cast<int>(std::clamp<float>(response + (channel.offset + 0.5F), 0, kMaxSketchValue));
}

void expect_plain_hits(const std::vector<SketchChannel>& channels, Subcategory subcategory,
                       const FeatureMap& features) {
  const CellArea corners = CellArea::at({-2, -1}, 19, 11);
  const int columns = subcategory.root.columns;
  std::vector<int32_t> sums;
  for (int i = 0; i < 19 * 11; ++i) {
    int32_t& sum = sums.emplace_back();
    for (int w = 0; w < std::ssize(subcategory.sketch.weights); ++w) {
      const Cell cell{i % 19 - 2 + w / kSketchChannels % columns, i / 19 - 1 + w / kSketchChannels / columns};
      sum += subcategory.sketch.weights[w] * sketch_value(channels[w % kSketchChannels], features, cell);
    }
  }
  for (const int32_t threshold : {sums[100] - 1, sums[100]}) {
    subcategory.sketch.threshold = threshold;
    on_every_target([&] {
      kernels::SketchMap map;
      kernels::fill_sketch_map(channels, features,
                               CellArea::at({-2, -1}, 18 + columns, 10 + subcategory.root.rows), map);
      std::vector<Cell> hits;
      kernels::find_sketch_hits(subcategory, map, corners, hits);
      EXPECT_EQ(std::ssize(hits),
                std::count_if(sums.begin(), sums.end(), [&](int32_t sum) { return sum > threshold; }));
      for (const Cell hit : hits) EXPECT_GT(sums.at((hit.y + 1) * 19 + hit.x + 2), threshold);
    });
  }
}

TEST(Sketch, MatchesThePlainVersion) {
  Dice dice;
  std::vector<SketchChannel> channels(kSketchChannels);
  for (SketchChannel& channel : channels) channel = {{1, 1, 0.2F, dice.weights(kChannels)}, 30};
  for (const auto& [columns, rows] : {std::pair(1, 1), {3, 5}, {2, 13}}) {
    const int most = max_sketch_weight(rows);
    expect_plain_hits(
        channels,
        {.sketch = {dice.weights(columns * rows * kSketchChannels, -most, most)}, .root = {columns, rows}},
        dice.features(20, 15));
  }
}

TEST(Sketch, CannotOverflow) {
  const std::vector<SketchChannel> saturated(kSketchChannels,
                                             {{1, 1, 1, std::vector<int8_t>(kChannels)}, 100});
  for (const int rows : {2, 3, kMaxRootSide}) {
    for (const int weight : {-max_sketch_weight(rows), max_sketch_weight(rows)}) {
      expect_plain_hits(
          saturated, {.sketch = {Dice().weights(rows * kSketchChannels, weight, weight)}, .root = {1, rows}},
          Dice().features(20, 40));
    }
  }
}

}  // namespace
}  // namespace subcat::test
