// Compiled for the very CPU that it runs on.
#include "rivals.h"

#if defined(__AVX2__)
#include <immintrin.h>
#endif

namespace subcat::bench {

double peak_byte_products() {
#if defined(__AVX2__)
#if defined(__AVX512VNNI__)
  using Vector = __m512i;
  const auto step = [](Vector sum, Vector a) { return _mm512_dpbusd_epi32(sum, a, a); };
#else
  using Vector = __m256i;
  const auto step = [](Vector sum, Vector a) { return _mm256_add_epi16(sum, _mm256_maddubs_epi16(sum, a)); };
#endif
  constexpr int kChains = 12;  // Enough to hide the latency.
  constexpr int kSteps = 50'000'000;
  const double seconds = seconds_of([&] {
    Vector sums[kChains] = {};
    Vector factor = {};
    asm volatile("" : "+v"(factor));
    for (int i = 0; i < kSteps; ++i) {
#pragma GCC unroll 12
      for (Vector& sum : sums) {
        Vector next = step(sum, factor);
        asm volatile("" : "+v"(next));
        sum = next;
      }
    }
  });
  return double{kSteps} * kChains * sizeof(Vector) / seconds;
#else
  return 0;
#endif
}

}  // namespace subcat::bench
