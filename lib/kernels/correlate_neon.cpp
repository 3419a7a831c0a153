#if defined(__aarch64__)
#include "kernels/correlate_sets.h"
#include "kernels/neon_dot.h"

namespace subcat::kernels {
namespace {

template <bool HasDot, int Windows>
void dot_windows(const Filter& filter, const FeatureMap& features, Cell corner, int32_t* results) {
  const int channels = features.channels();
  const int length = filter.columns * channels;
  const int8_t* weights = filter.weights.data();
  const uint8_t* window = features.at(corner);
  int32x4_t sums[Windows] = {};
  for (int y = 0; y < filter.rows; ++y, window += features.stride(), weights += length) {
    for (int x = 0; x < length; x += sizeof(int8x16_t)) {
      const int8x16_t some = vld1q_s8(weights + x);
      for (int i = 0; i < Windows; ++i)
        sums[i] = add_dot<HasDot>(sums[i], vreinterpretq_s8_u8(vld1q_u8(window + x + i * channels)), some);
    }
  }
  for (int i = 0; i < Windows; ++i) results[i] = vaddvq_s32(sums[i]);
}

template <bool HasDot>
void score_area(const Filter& filter, const FeatureMap& features, Cell corner, int columns, int rows,
                int32_t* results) {
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; x += kWindowGroup, results += kWindowGroup)
      dot_windows<HasDot, kWindowGroup>(filter, features, {corner.x + x, corner.y + y}, results);
  }
}

}  // namespace

namespace neon {

int32_t dot(const Filter& filter, const FeatureMap& features, Cell corner) {
  int32_t result = 0;
  dot_windows<false, 1>(filter, features, corner, &result);
  return result;
}

void correlate(const Filter& filter, const FeatureMap& features, Cell corner, int columns, int rows,
               int32_t* results) {
  score_area<false>(filter, features, corner, columns, rows, results);
}

}  // namespace neon

namespace neon_dot {

int32_t dot(const Filter& filter, const FeatureMap& features, Cell corner) {
  int32_t result = 0;
  dot_windows<true, 1>(filter, features, corner, &result);
  return result;
}

void correlate(const Filter& filter, const FeatureMap& features, Cell corner, int columns, int rows,
               int32_t* results) {
  score_area<true>(filter, features, corner, columns, rows, results);
}

}  // namespace neon_dot
}  // namespace subcat::kernels
#endif
