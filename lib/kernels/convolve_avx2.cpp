#if defined(__x86_64__)
#include <immintrin.h>

#include "kernels/convolve_sets.h"
#include "kernels/instruction_set.h"

SUBCAT_BEGIN_AVX2
#include "kernels/convolve_tiles.h"
#include "kernels/convolve_ymm.h"

namespace subcat::kernels::avx2 {
namespace {

struct Ops : YmmOps<5> {
  static Sums add_products(Sums sums, __m256i four, Weights weights) {
    return sums + Sums(_mm256_madd_epi16(_mm256_maddubs_epi16(four, weights), _mm256_set1_epi16(1)));
  }
};

}  // namespace

void convolve(const ConvolutionRow& row) { convolve_row<Ops>(row); }

}  // namespace subcat::kernels::avx2
SUBCAT_END_SET
#endif
