#include "subcat/filter.h"

#include <algorithm>
#include <cmath>

#include "kernels/correlate.h"
#include "subcat/error.h"

namespace subcat {

Filter Filter::quantize(int columns, int rows, std::span<const float> weights) {
  float largest = 1e-12F;
  for (const float weight : weights) largest = std::max(largest, std::abs(weight));
  Filter filter{columns, rows, largest / INT8_MAX, std::vector<int8_t>(weights.size())};
  std::transform(weights.begin(), weights.end(), filter.weights.begin(),
                 [&](float weight) { return static_cast<int8_t>(std::lrint(weight / filter.scale)); });
  return filter;
}

std::vector<float> Filter::dequantize() const {
  std::vector<float> real(weights.size());
  std::transform(weights.begin(), weights.end(), real.begin(),
                 [&](int8_t weight) { return static_cast<float>(weight) * scale; });
  return real;
}

Filter Filter::mirrored(const FeatureTraits& features) const {
  if (!empty() && std::ssize(features.mirrored_channels) != channels())
    throw Error("a template of these features cannot be mirrored");
  Filter result = *this;
  const size_t length = static_cast<size_t>(columns) * channels();
  for (int y = 0; y < rows; ++y)
    mirror_cells(&weights[y * length], columns, features.mirrored_channels, &result.weights[y * length]);
  return result;
}

float Filter::response(const FeatureMap& features, Cell corner) const {
  return empty() ? 0 : static_cast<float>(kernels::dot(*this, features, corner)) * unit(features);
}

std::vector<uint8_t> Filter::cells_under(const FeatureMap& features, Cell corner) const {
  std::vector<uint8_t> cells;
  for (int y = corner.y; y < corner.y + rows; ++y)
    cells.insert(cells.end(), features.at({corner.x, y}), features.at({corner.x + columns, y}));
  return cells;
}

}  // namespace subcat
