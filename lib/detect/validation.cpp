#include "detect/validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "subcat/error.h"
#include "subcat/pyramid.h"

namespace subcat {
namespace {

constexpr float kLargestValue = 1e9F;  // No sum of such values overflows a float.
constexpr int64_t kMostWeights = INT32_MAX / (kMaxFeature * -INT8_MIN);

template <typename T>
void require_within(T value, std::string_view name, T least, T most) {
  if (!(value >= least && value <= most))
    require(false, fmt::format("{} must be from {} to {}", name, least, most));
}

void require_number(float value, std::string_view name, float least = -kLargestValue,
                    float most = kLargestValue) {
  require_within(value, name, least, most);
}

void check(const Sigmoid& sigmoid) {
  require_number(sigmoid.a, "a", -kLargestValue, -1e-9F);
  require_number(sigmoid.b, "b");
}

// A filter of this size, or none.
void check(const Filter& filter, std::string_view name, int columns, int rows, int channels) {
  if (filter.empty()) return;
  const int64_t count = int64_t{columns} * rows * channels;
  if (filter.columns != columns || filter.rows != rows || std::ssize(filter.weights) != count ||
      count > kMostWeights)
    require(false, fmt::format("{} has an unsupported size", name));
  require_number(filter.scale, "scale", 1e-20F, 1e3F);
}

void check_second_level(const Subcategory& s, const FeatureTraits& features) {
  if (s.fine.empty() && s.parts.empty()) return;
  require(!s.gate.empty(), "fine templates and parts need a gate");
  require(features.finest_level - kLevelsPerOctave >= Pyramid::kFinestLevel,
          "the features leave no level for fine templates and parts");
  check(s.fine, "a fine template", 2 * s.root.columns, 2 * s.root.rows, features.channels);
  require_within<size_t>(s.parts.size(), "the number of parts", 0, kMaxParts);
  for (const auto& [filter, anchor, cost_x, cost_y] : s.parts) {
    require(!filter.empty(), "a part has no filter");
    require_within(filter.columns, "a part's width", 1, 2 * s.root.columns);
    require_within(filter.rows, "a part's height", 1, 2 * s.root.rows);
    check(filter, "a part", filter.columns, filter.rows, features.channels);
    require_within(anchor.x, "x", 0, 2 * s.root.columns - filter.columns);
    require_within(anchor.y, "y", 0, 2 * s.root.rows - filter.rows);
    for (const auto& [name, cost] : {std::pair("cost_x", cost_x), std::pair("cost_y", cost_y)}) {
      require_number(cost.quadratic, name, 0);
      require_number(cost.linear, name);
    }
  }
}

void check_sketch(const Subcategory& s, bool sketched) {
  const std::vector<int8_t>& weights = s.sketch.weights;
  require(weights.empty() != sketched, "sketches and their channels must come together");
  if (!sketched) return;
  require(!s.gate.empty(), "a sketch needs a gate");
  require(std::ssize(weights) == s.root.columns * s.root.rows * kSketchChannels,
          "a sketch differs from its root");
  const auto [least, most] = std::ranges::minmax(weights);
  require(std::max<int>(-least, most) <= max_sketch_weight(s.root.rows), "a sketch's weights are too large");
}

void check(const Subcategory& s, const Mixture& mixture, const FeatureTraits& features) {
  require(!s.root.empty(), "a subcategory has no root");
  for (const int side : {s.root.columns, s.root.rows}) require_within(side, "a root's side", 1, kMaxRootSide);
  const auto check_like_root = [&](const Filter& filter, std::string_view name) {
    check(filter, name, s.root.columns, s.root.rows, features.channels);
  };
  check_like_root(s.root, "a root");
  check_like_root(s.gate, "a gate");
  check_like_root(s.prototype, "a prototype");
  check_second_level(s, features);
  check_sketch(s, !mixture.sketch_channels.empty());
  for (const BoxRegressor& regressor : s.regressors) {
    check_like_root(regressor.root, "a regressor");
    require(regressor.part_shifts.size() <= 2 * s.parts.size(),
            "part_shifts has more entries than the parts");
    for (const float weight : regressor.part_shifts) require_number(weight, "part_shifts");
    require_number(regressor.bias, "bias");
  }
  require_number(s.gate_threshold, "gate_threshold");
  require_number(s.bias, "bias");
  require_number(s.object_columns, "object_columns", 0.25F, kMaxRootSide);
  require_number(s.object_rows, "object_rows", 0.25F, kMaxRootSide);
}

void check(const Mixture& mixture) {
  require(!mixture.label.empty() && mixture.label.find('\0') == std::string::npos, "label must be text");
  require(mixture.backend.get() != nullptr && mixture.extractor.get() != nullptr, "a label has no features");
  require_within<size_t>(mixture.subcategories.size(), "the number of subcategories", 1, kMaxSubcategories);
  for (const Subcategory& subcategory : mixture.subcategories) {
    check(subcategory.sigmoid);
    require(subcategory.examples >= 0, "examples must not be negative");
  }
  mixture.backend->validate(mixture);
  require_number(mixture.score_floor, "score_floor");
  require_number(mixture.support_weight, "support_weight", 0, 1);
  check(mixture.confidence);
  require_number(mixture.bend, "bend", 0, 1000);
  require_number(mixture.least_size, "least_size", 0, 1000);
  require_number(mixture.threshold, "threshold", 0, 1);
  require_number(mixture.min_height_factor, "min_height_factor", 0.001F, 100);
}

}  // namespace

void require(bool condition, std::string_view rule) {
  if (!condition) throw Error(fmt::format("invalid model: {}", rule));
}

void validate_templates(const Mixture& mixture, const FeatureTraits& features) {
  for (const Subcategory& subcategory : mixture.subcategories) check(subcategory, mixture, features);
  require(mixture.sketch_channels.empty() || mixture.sketch_channels.size() == kSketchChannels,
          "sketch_channels has the wrong number of entries");
  for (const SketchChannel& channel : mixture.sketch_channels) {
    require(!channel.weights.empty(), "a sketch channel has no weights");
    check(channel.weights, "a sketch channel", 1, 1, features.channels);
    require_number(channel.offset, "offset");
  }
}

void validate(const Model& model) {
  require_within<size_t>(model.mixtures.size(), "the number of labels", 1, kMaxLabels);
  std::set<std::string_view> labels;
  for (const Mixture& mixture : model.mixtures) {
    check(mixture);
    require(labels.insert(mixture.label).second, fmt::format("the label \"{}\" occurs twice", mixture.label));
  }
}

}  // namespace subcat
