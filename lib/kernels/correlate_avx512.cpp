#if defined(__x86_64__)
#include <immintrin.h>

#include <algorithm>

#include "kernels/correlate_sets.h"
#include "kernels/instruction_set.h"

SUBCAT_BEGIN_AVX512
namespace subcat::kernels::avx512 {
namespace {

constexpr int kMaxRowsAtOnce = 4;

HWY_INLINE __m512i load_twice(const void* group) {
  return _mm512_maskz_broadcast_i64x4(0xFF, _mm256_loadu_si256(static_cast<const __m256i*>(group)));
}

// A group of channels from each of two cells. `Narrow` cells have only one.
template <bool Narrow>
HWY_INLINE __m512i load_pair(const uint8_t* cells, int pair, int channels) {
  if constexpr (Narrow) return _mm512_loadu_si512(cells + pair * 2 * kChannelGroup);
  cells += pair * 2 * channels;
  return _mm512_mask_blend_epi64(0xF0, load_twice(cells), load_twice(cells + channels));
}

// A register holds two neighbouring windows. Adding lanes pairwise three times leaves their eight totals.
HWY_INLINE void store_totals(const __m512i (&pairs)[4], int32_t* results) {
  const __m512i even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
  const __m512i odd = _mm512_add_epi32(even, _mm512_set1_epi32(1));
  const auto fold = [&](__m512i a, __m512i b) {
    return _mm512_add_epi32(_mm512_permutex2var_epi32(a, even, b), _mm512_permutex2var_epi32(a, odd, b));
  };
  const __m512i halves = fold(fold(pairs[0], pairs[1]), fold(pairs[2], pairs[3]));
  _mm512_mask_storeu_epi32(results, 0xFF, fold(halves, halves));
}

// Scores `Rows` rows of windows together, so that each row of features is loaded once for all of them.
// Loads, half of which straddle cache lines, would otherwise dominate.
template <bool Narrow, int Rows>
void score_group(const Filter& filter, const uint8_t* window, ptrdiff_t stride, int channels,
                 int32_t* results, int pitch) {
  constexpr int kPairs = kWindowGroup / 2;
  const int length = filter.columns * channels;
  __m512i sums[Rows][kPairs];
  for (auto& row : sums) std::fill_n(row, kPairs, _mm512_setzero_si512());
  // Row y of the features meets row y - r of the filter for the windows of row r, if the filter has it.
  const auto add_row = [&](int y, int first, int last) __attribute__((always_inline)) {
    for (int x = 0; x < length; x += kChannelGroup) {
      __m512i features[kPairs];
      for (int i = 0; i < kPairs; ++i) features[i] = load_pair<Narrow>(window + y * stride + x, i, channels);
#pragma GCC unroll 4
      for (int r = first; r <= last; ++r) {
        const __m512i cell = load_twice(&filter.weights[(y - r) * length + x]);
        for (int i = 0; i < kPairs; ++i) sums[r][i] = _mm512_dpbusd_epi32(sums[r][i], features[i], cell);
      }
    }
  };
#pragma GCC unroll 4
  for (int y = 0; y < Rows - 1; ++y) add_row(y, 0, y);
  for (int y = Rows - 1; y < filter.rows; ++y) add_row(y, 0, Rows - 1);
#pragma GCC unroll 4
  for (int r = 1; r < Rows; ++r) add_row(filter.rows - 1 + r, r, Rows - 1);
#pragma GCC unroll 4
  for (int r = 0; r < Rows; ++r) store_totals(sums[r], results + r * pitch);
}

template <bool Narrow, int Rows = kMaxRowsAtOnce>
void score_rows(const Filter& filter, const FeatureMap& features, Cell corner, int pitch, int rows,
                int32_t* results) {
  for (; rows >= Rows && filter.rows >= Rows - 1; rows -= Rows, corner.y += Rows, results += Rows * pitch) {
    for (int x = 0; x < pitch; x += kWindowGroup) {
      score_group<Narrow, Rows>(filter, features.at({corner.x + x, corner.y}), features.stride(),
                                features.channels(), results + x, pitch);
    }
  }
  if constexpr (Rows > 1) score_rows<Narrow, Rows - 1>(filter, features, corner, pitch, rows, results);
}

}  // namespace

void correlate(const Filter& filter, const FeatureMap& features, Cell corner, int columns, int rows,
               int32_t* results) {
  auto* score = features.channels() == kChannelGroup ? score_rows<true> : score_rows<false>;
  score(filter, features, corner, whole_groups(columns), rows, results);
}

}  // namespace subcat::kernels::avx512
SUBCAT_END_SET
#endif
