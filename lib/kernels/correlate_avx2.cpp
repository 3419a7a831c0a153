#if defined(__x86_64__)
#include <immintrin.h>

#include <algorithm>

#include "kernels/correlate_sets.h"
#include "kernels/instruction_set.h"

SUBCAT_BEGIN_AVX2
namespace subcat::kernels::avx2 {
namespace {

HWY_INLINE __m256i load_group(const void* bytes) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(bytes));
}

HWY_INLINE __m256i widen(__m256i sums) { return _mm256_madd_epi16(sums, _mm256_set1_epi16(1)); }

HWY_INLINE int32_t total_of(__m256i sum) {
  __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
  half = _mm_hadd_epi32(half, half);
  return _mm_cvtsi128_si32(_mm_hadd_epi32(half, half));
}

// Widening each product to 32 bits would take as long as the product. So a run of channel groups is summed in
// 16 bits, as if the features were centred on kMiddle: that fits while each lane's weights sum to kMostWeight
// in size.
constexpr int kMiddle = (kMaxFeature + 1) / 2;
constexpr int kMostWeight = INT16_MAX / kMiddle;
constexpr int kLongestRun = 6;
constexpr int kBlockRows = 8;

using BlockSums = __m256i[kBlockRows][kWindowGroup];

struct Run {
  int groups;
  __m256i at_middle;
};

HWY_INLINE Run longest_run(const int8_t* weights, int most) {
  Run run{0, _mm256_setzero_si256()};
  __m256i sizes = _mm256_setzero_si256();
  for (; run.groups < most; ++run.groups, weights += kChannelGroup) {
    const __m256i group = load_group(weights);
    sizes = _mm256_add_epi16(sizes, _mm256_maddubs_epi16(_mm256_abs_epi8(group), _mm256_set1_epi8(1)));
    if (_mm256_movemask_epi8(_mm256_cmpgt_epi16(sizes, _mm256_set1_epi16(kMostWeight))) != 0) break;
    run.at_middle = _mm256_add_epi16(run.at_middle, _mm256_maddubs_epi16(_mm256_set1_epi8(kMiddle), group));
  }
  return run;
}

// If cells are `Narrow`, of one group, neighbouring windows share their loads.
template <bool Narrow, int Windows, int Groups = kLongestRun>
HWY_INLINE void add_run(const Run& run, const int8_t* weights, const uint8_t* window, ptrdiff_t stride,
                        int channels, int rows, BlockSums& sums) {
  if constexpr (Groups > 1) {
    if (run.groups < Groups)
      return add_run<Narrow, Windows, Groups - 1>(run, weights, window, stride, channels, rows, sums);
  }
  const __m256i start = _mm256_sub_epi16(_mm256_setzero_si256(), run.at_middle);
  __m256i groups[Groups];
  for (int x = 0; x < Groups; ++x) groups[x] = load_group(weights + x * kChannelGroup);
  for (int r = 0; r < rows; ++r, window += stride) {
    for (int i = 0; i < Windows; ++i) {
      __m256i sum = start;
      for (int x = 0; x < Groups; ++x)
        sum = _mm256_add_epi16(
            sum,
            _mm256_maddubs_epi16(
                load_group(window + i * (Narrow ? kChannelGroup : channels) + x * kChannelGroup), groups[x]));
      sums[r][i] = _mm256_add_epi32(sums[r][i], widen(sum));
    }
  }
}

HWY_INLINE __m256i totals_of(const __m256i (&sums)[kWindowGroup]) {
  const __m256i low =
      _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
  const __m256i high =
      _mm256_hadd_epi32(_mm256_hadd_epi32(sums[4], sums[5]), _mm256_hadd_epi32(sums[6], sums[7]));
  return _mm256_add_epi32(_mm256_permute2x128_si256(low, high, 0x20),
                          _mm256_permute2x128_si256(low, high, 0x31));
}

template <bool Narrow, int Windows>
void score_block(const Filter& filter, const uint8_t* window, ptrdiff_t stride, int channels, int rows,
                 int32_t* results, int pitch) {
  BlockSums sums;
#pragma GCC unroll 8
  for (auto& row : sums) {
    for (__m256i& sum : row) sum = _mm256_setzero_si256();
  }
  __m256i at_middle = _mm256_setzero_si256();
  const int8_t* weights = filter.weights.data();
  const int groups = filter.columns * channels / kChannelGroup;
  for (int y = 0; y < filter.rows; ++y, window += stride) {
    for (int x = 0; x < groups;) {
      const Run run = longest_run(weights, std::min(groups - x, kLongestRun));
      add_run<Narrow, Windows>(run, weights, window + x * kChannelGroup, stride, channels, rows, sums);
      at_middle = _mm256_add_epi32(at_middle, widen(run.at_middle));
      x += run.groups;
      weights += run.groups * kChannelGroup;
    }
  }
  const __m256i offset = _mm256_set1_epi32(total_of(at_middle));
  for (int r = 0; r < rows; ++r, results += pitch)
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(results), _mm256_add_epi32(totals_of(sums[r]), offset));
}

}  // namespace

int32_t dot(const Filter& filter, const FeatureMap& features, Cell corner) {
  const int length = filter.columns * features.channels();
  const int8_t* weights = filter.weights.data();
  const uint8_t* window = features.at(corner);
  __m256i sum = _mm256_setzero_si256();
  for (int y = 0; y < filter.rows; ++y, window += features.stride(), weights += length) {
    for (ptrdiff_t x = 0; x < length; x += kChannelGroup)
      sum =
          _mm256_add_epi32(sum, widen(_mm256_maddubs_epi16(load_group(window + x), load_group(weights + x))));
  }
  return total_of(sum);
}

void correlate(const Filter& filter, const FeatureMap& features, Cell corner, int columns, int rows,
               int32_t* results) {
  const uint8_t* window = features.at(corner);
  const ptrdiff_t stride = features.stride();
  const int channels = features.channels();
  const int pitch = whole_groups(columns);
  if (filter.weights.size() == kChannelGroup) {
    const __m256i group = load_group(filter.weights.data());
    for (int y = 0; y < rows; ++y, window += stride) {
      for (int x = 0; x < columns; x += kWindowGroup, results += kWindowGroup) {
        __m256i sums[kWindowGroup];
        for (int i = 0; i < kWindowGroup; ++i)
          sums[i] = widen(_mm256_maddubs_epi16(load_group(window + (x + i) * kChannelGroup), group));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(results), totals_of(sums));
      }
    }
    return;
  }
  for (int y = 0; y < rows; y += kBlockRows, window += kBlockRows * stride, results += kBlockRows * pitch) {
    for (int x = 0; x < columns; x += kWindowGroup) {
      auto* score = channels > kChannelGroup     ? score_block<false, kWindowGroup>
                    : columns - x < kWindowGroup ? score_block<true, kWindowGroup - 1>
                                                 : score_block<true, kWindowGroup>;
      score(filter, window + x * channels, stride, channels, std::min(rows - y, kBlockRows), results + x,
            pitch);
    }
  }
}

}  // namespace subcat::kernels::avx2
SUBCAT_END_SET
#endif
