#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "subcat/error.h"
#include "subcat/features.h"
#include "subcat/pyramid.h"

namespace subcat {

FeatureExtractor::FeatureExtractor(FeatureTraits traits) : traits_(std::move(traits)) {
  const FeatureTraits& t = traits_;
  const auto require = [&](bool condition, const char* rule) {
    if (!condition) throw Error(fmt::format("invalid features \"{}\": {}", t.kind, rule));
  };
  require(t.cell_size > 0 && t.scale > 0 && t.level_step > 0, "cell size, scale and step must be positive");
  require(t.channels > 0 && t.channels % kChannelGroup == 0, "the channels must be a multiple of 32");
  require(t.max_value > 0 && t.max_value <= kMaxFeature, "bytes must not exceed 127");
  require(t.finest_level >= Pyramid::kFinestLevel && t.finest_level <= Pyramid::kCoarsestLevel,
          "the finest level is not in the pyramid");
  require(t.outside.empty() ||
              (std::ssize(t.outside) == t.channels && std::ranges::max(t.outside) <= t.max_value),
          "what lies outside is not a cell");
  std::vector<int> channels(t.channels);
  std::iota(channels.begin(), channels.end(), 0);
  require(t.mirrored_channels.empty() || std::ranges::is_permutation(t.mirrored_channels, channels),
          "a mirror must exchange the channels");
}

FeatureExtractor::~FeatureExtractor() = default;

bool FeatureExtractor::operator==(const FeatureExtractor& other) const {
  return this == &other || (traits_ == other.traits_ && has_parameters_of(other));
}

int FeatureExtractor::cells_at_level(int side, int level) const {
  return cells_along(side_at_level(side, level), traits_.cell_size);
}

}  // namespace subcat
