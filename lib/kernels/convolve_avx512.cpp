#if defined(__x86_64__)
#include <immintrin.h>

#include "kernels/convolve_sets.h"
#include "kernels/instruction_set.h"

SUBCAT_BEGIN_AVX512
#include "kernels/convolve_tiles.h"

namespace subcat::kernels::avx512 {
namespace {

// The forms with a full mask have no undefined operand, which GCC 12 warns of.
struct Ops {
  using Sums = int32_t __attribute__((vector_size(64)));
  using Weights = __m512i;
  static constexpr int kLanes = 16;
  static constexpr int kRegisters = 4;
  static constexpr int kCells = 6;
  static constexpr __mmask16 kAll = 0xFFFF;

  static Sums zero() { return Sums{}; }
  static Weights load(const int8_t* weights) { return _mm512_loadu_si512(weights); }
  static __m512i broadcast(const uint8_t* four) {
    return _mm512_maskz_broadcastd_epi32(kAll, _mm_loadu_si32(four));
  }
  static Sums add_products(Sums sums, __m512i four, Weights weights) {
    return Sums(_mm512_dpbusd_epi32(__m512i(sums), four, weights));
  }
  static __m512 to_floats(Sums sums) { return __builtin_convertvector(sums, __m512); }
  static __m512 load(const float* values) { return _mm512_loadu_ps(values); }
  static Sums widen(const uint8_t* bytes) {
    return Sums(_mm512_maskz_cvtepu8_epi32(kAll, _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes))));
  }
  static __m512i as_bytes(Sums lanes) { return __m512i(lanes); }
  static void store(__m512 values, uint8_t* bytes) {
    const __m512i whole =
        _mm512_maskz_cvtps_epi32(kAll, _mm512_maskz_min_ps(kAll, values, _mm512_set1_ps(kMostActivation)));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(bytes),
                     _mm_max_epi8(_mm512_maskz_cvtsepi32_epi8(kAll, whole), _mm_setzero_si128()));
  }
};

}  // namespace

void convolve(const ConvolutionRow& row) { convolve_row<Ops>(row); }

}  // namespace subcat::kernels::avx512
SUBCAT_END_SET
#endif
