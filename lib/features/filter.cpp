#include "subcat/filter.h"

#include <algorithm>
#include <cmath>

#include "kernels/correlate.h"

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

Filter Filter::mirrored() const {
  Filter result = *this;
  const size_t length = static_cast<size_t>(columns) * kChannels;
  for (int y = 0; y < rows; ++y) mirror_cells(&weights[y * length], columns, &result.weights[y * length]);
  return result;
}

float Filter::response(const FeatureMap& features, Cell corner) const {
  return empty() ? 0 : static_cast<float>(kernels::dot(*this, features, corner)) * unit();
}

}  // namespace subcat
