// Highway 1.0 has no u8 x s8 product, so these are intrinsics. All targets give exactly the same sums.
#include "kernels/correlate.h"

#include <algorithm>

#include "kernels/neon_dot.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/correlate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/targets.h"

SUBCAT_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3_DL

HWY_INLINE __m256i load_cell(const void* cell) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(cell));
}

HWY_INLINE __m256i widen(__m256i sums) { return _mm256_madd_epi16(sums, _mm256_set1_epi16(1)); }

HWY_INLINE int32_t total_of(__m256i sum) {
  __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
  half = _mm_hadd_epi32(half, half);
  return _mm_cvtsi128_si32(_mm_hadd_epi32(half, half));
}

int32_t dot_window(const Filter& filter, const uint8_t* window, ptrdiff_t stride) {
  const int8_t* weights = filter.weights.data();
  __m256i sum = _mm256_setzero_si256();
  for (int y = 0; y < filter.rows; ++y, window += stride) {
    for (int x = 0; x < filter.columns; ++x, weights += kChannels) {
      sum = _mm256_add_epi32(
          sum, widen(_mm256_maddubs_epi16(load_cell(window + x * kChannels), load_cell(weights))));
    }
  }
  return total_of(sum);
}

#elif HWY_TARGET == HWY_NEON && defined(__aarch64__)

template <bool HasDot, int Windows>
void dot_windows(const Filter& filter, const uint8_t* window, ptrdiff_t stride, int32_t* results) {
  const int length = filter.columns * kChannels;
  const int8_t* weights = filter.weights.data();
  int32x4_t sums[Windows] = {};
  for (int y = 0; y < filter.rows; ++y, window += stride, weights += length) {
    for (int x = 0; x < length; x += kChannels / 2) {
      const int8x16_t half = vld1q_s8(weights + x);
      for (int i = 0; i < Windows; ++i) {
        sums[i] = add_dot<HasDot>(sums[i], vreinterpretq_s8_u8(vld1q_u8(window + x + i * kChannels)), half);
      }
    }
  }
  for (int i = 0; i < Windows; ++i) results[i] = vaddvq_s32(sums[i]);
}

int32_t dot_window(const Filter& filter, const uint8_t* window, ptrdiff_t stride) {
  int32_t result = 0;
  (has_neon_dot() ? dot_windows<true, 1> : dot_windows<false, 1>)(filter, window, stride, &result);
  return result;
}

#else

// Compilers turn this into widening multiply-adds. Features never exceed 127, so they can be signed.
int32_t dot_window(const Filter& filter, const uint8_t* window, ptrdiff_t stride) {
  const int length = filter.columns * kChannels;
  const int8_t* weights = filter.weights.data();
  int32_t sum = 0;
  for (int y = 0; y < filter.rows; ++y, window += stride, weights += length) {
    for (int i = 0; i < length; ++i) sum += static_cast<int8_t>(window[i]) * weights[i];
  }
  return sum;
}

#endif

#if HWY_TARGET == HWY_AVX3_DL

constexpr int kMaxRowsAtOnce = 4;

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
template <int Rows>
void score_group(const Filter& filter, const uint8_t* window, ptrdiff_t stride, int32_t* results, int pitch) {
  constexpr int kPairs = kWindowGroup / 2;
  const int length = filter.columns * kChannels;
  __m512i sums[Rows][kPairs];
  for (auto& row : sums) std::fill_n(row, kPairs, _mm512_setzero_si512());
  // Row y of the features meets row y - r of the filter for the windows of row r, if the filter has it.
  const auto add_row = [&](int y, int first, int last) __attribute__((always_inline)) {
    for (int x = 0; x < length; x += kChannels) {
      __m512i features[kPairs];
      for (int i = 0; i < kPairs; ++i)
        features[i] = _mm512_loadu_si512(window + y * stride + x + i * 2 * kChannels);
#pragma GCC unroll 4
      for (int r = first; r <= last; ++r) {
        const __m512i cell =
            _mm512_maskz_broadcast_i64x4(0xFF, load_cell(&filter.weights[(y - r) * length + x]));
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

#elif HWY_TARGET == HWY_AVX2

// Widening each product to 32 bits would take as long as the product. So a run of cells is summed in 16 bits,
// as if the features were centred on kMiddle: that fits while each lane's weights sum to kMostWeight in size.
constexpr int kMiddle = (kMaxFeature + 1) / 2;
constexpr int kMostWeight = INT16_MAX / kMiddle;
constexpr int kLongestRun = 6;
constexpr int kBlockRows = 8;

using BlockSums = __m256i[kBlockRows][kWindowGroup];

struct Run {
  int cells;
  __m256i at_middle;
};

HWY_INLINE Run longest_run(const int8_t* weights, int most) {
  Run run{0, _mm256_setzero_si256()};
  __m256i sizes = _mm256_setzero_si256();
  for (; run.cells < most; ++run.cells, weights += kChannels) {
    const __m256i cell = load_cell(weights);
    sizes = _mm256_add_epi16(sizes, _mm256_maddubs_epi16(_mm256_abs_epi8(cell), _mm256_set1_epi8(1)));
    if (_mm256_movemask_epi8(_mm256_cmpgt_epi16(sizes, _mm256_set1_epi16(kMostWeight))) != 0) break;
    run.at_middle = _mm256_add_epi16(run.at_middle, _mm256_maddubs_epi16(_mm256_set1_epi8(kMiddle), cell));
  }
  return run;
}

template <int Windows, int Cells = kLongestRun>
HWY_INLINE void add_run(const Run& run, const int8_t* weights, const uint8_t* window, ptrdiff_t stride,
                        int rows, BlockSums& sums) {
  if constexpr (Cells > 1) {
    if (run.cells < Cells) return add_run<Windows, Cells - 1>(run, weights, window, stride, rows, sums);
  }
  const __m256i start = _mm256_sub_epi16(_mm256_setzero_si256(), run.at_middle);
  __m256i cells[Cells];
  for (int x = 0; x < Cells; ++x) cells[x] = load_cell(weights + x * kChannels);
  for (int r = 0; r < rows; ++r, window += stride) {
    for (int i = 0; i < Windows; ++i) {
      __m256i sum = start;
      for (int x = 0; x < Cells; ++x)
        sum = _mm256_add_epi16(sum, _mm256_maddubs_epi16(load_cell(window + (i + x) * kChannels), cells[x]));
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

template <int Windows>
void score_block(const Filter& filter, const uint8_t* window, ptrdiff_t stride, int rows, int32_t* results,
                 int pitch) {
  BlockSums sums;
#pragma GCC unroll 8
  for (auto& row : sums) {
    for (__m256i& sum : row) sum = _mm256_setzero_si256();
  }
  __m256i at_middle = _mm256_setzero_si256();
  const int8_t* weights = filter.weights.data();
  for (int y = 0; y < filter.rows; ++y, window += stride) {
    for (int x = 0; x < filter.columns;) {
      const Run run = longest_run(weights, std::min(filter.columns - x, kLongestRun));
      add_run<Windows>(run, weights, window + x * kChannels, stride, rows, sums);
      at_middle = _mm256_add_epi32(at_middle, widen(run.at_middle));
      x += run.cells;
      weights += run.cells * kChannels;
    }
  }
  const __m256i offset = _mm256_set1_epi32(total_of(at_middle));
  for (int r = 0; r < rows; ++r, results += pitch)
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(results), _mm256_add_epi32(totals_of(sums[r]), offset));
}

void score_area(const Filter& filter, const uint8_t* window, ptrdiff_t stride, int columns, int rows,
                int32_t* results) {
  const int pitch = whole_groups(columns);
  if (filter.weights.size() == kChannels) {
    const __m256i cell = load_cell(filter.weights.data());
    for (int y = 0; y < rows; ++y, window += stride) {
      for (int x = 0; x < columns; x += kWindowGroup, results += kWindowGroup) {
        __m256i sums[kWindowGroup];
        for (int i = 0; i < kWindowGroup; ++i)
          sums[i] = widen(_mm256_maddubs_epi16(load_cell(window + (x + i) * kChannels), cell));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(results), totals_of(sums));
      }
    }
    return;
  }
  for (int y = 0; y < rows; y += kBlockRows, window += kBlockRows * stride, results += kBlockRows * pitch) {
    for (int x = 0; x < columns; x += kWindowGroup) {
      (columns - x < kWindowGroup ? score_block<kWindowGroup - 1>
                                  : score_block<kWindowGroup>)(filter, window + x * kChannels, stride,
                                                               std::min(rows - y, kBlockRows), results + x,
                                                               pitch);
    }
  }
}

#else

constexpr int kMaxRowsAtOnce = 1;

template <int Rows>
void score_group(const Filter& filter, const uint8_t* window, ptrdiff_t stride, int32_t* results,
                 int /*pitch*/) {
#if HWY_TARGET == HWY_NEON && defined(__aarch64__)
  (has_neon_dot() ? dot_windows<true, kWindowGroup> : dot_windows<false, kWindowGroup>)(filter, window,
                                                                                        stride, results);
#else
  for (int i = 0; i < kWindowGroup; ++i) results[i] = dot_window(filter, window + i * kChannels, stride);
#endif
}

#endif

#if HWY_TARGET != HWY_AVX2

template <int Rows>
void score_rows(const Filter& filter, const uint8_t* window, ptrdiff_t stride, int pitch, int rows,
                int32_t* results) {
  for (; rows >= Rows && filter.rows >= Rows - 1;
       rows -= Rows, window += Rows * stride, results += Rows * pitch) {
    for (int x = 0; x < pitch; x += kWindowGroup) {
      score_group<Rows>(filter, window + x * kChannels, stride, results + x, pitch);
    }
  }
  if constexpr (Rows > 1) score_rows<Rows - 1>(filter, window, stride, pitch, rows, results);
}

void score_area(const Filter& filter, const uint8_t* window, ptrdiff_t stride, int columns, int rows,
                int32_t* results) {
  score_rows<kMaxRowsAtOnce>(filter, window, stride, whole_groups(columns), rows, results);
}

#endif

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(dot_window);
HWY_EXPORT(score_area);

int32_t dot(const Filter& filter, const FeatureMap& features, Cell corner) {
  return HWY_DYNAMIC_DISPATCH(dot_window)(filter, features.at(corner), features.stride());
}

void correlate(const Filter& filter, const FeatureMap& features, Cell corner, int columns, int rows,
               int32_t* results) {
  HWY_DYNAMIC_DISPATCH(score_area)(filter, features.at(corner), features.stride(), columns, rows, results);
}

}  // namespace subcat::kernels
#endif
