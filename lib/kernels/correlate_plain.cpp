#include "kernels/correlate_sets.h"

namespace subcat::kernels::plain {

// Compilers turn this into widening multiply-adds. Features never exceed 127, so they can be signed.
int32_t dot(const Filter& filter, const FeatureMap& features, Cell corner) {
  const int length = filter.columns * features.channels();
  const int8_t* weights = filter.weights.data();
  const uint8_t* window = features.at(corner);
  int32_t sum = 0;
  for (int y = 0; y < filter.rows; ++y, window += features.stride(), weights += length) {
    for (int i = 0; i < length; ++i) sum += static_cast<int8_t>(window[i]) * weights[i];
  }
  return sum;
}

void correlate(const Filter& filter, const FeatureMap& features, Cell corner, int columns, int rows,
               int32_t* results) {
  for (int y = 0; y < rows; ++y, results += whole_groups(columns)) {
    for (int x = 0; x < columns; ++x) results[x] = plain::dot(filter, features, {corner.x + x, corner.y + y});
  }
}

}  // namespace subcat::kernels::plain
