#if defined(__x86_64__)
#include <immintrin.h>

#include "kernels/convolve_sets.h"
#include "kernels/instruction_set.h"

SUBCAT_BEGIN_AVX_VNNI
#include "kernels/convolve_tiles.h"
#include "kernels/convolve_ymm.h"

namespace subcat::kernels::avx_vnni {
namespace {

struct Ops : YmmOps<6> {
  static Sums add_products(Sums sums, __m256i four, Weights weights) {
    return Sums(_mm256_dpbusd_avx_epi32(__m256i(sums), four, weights));
  }
};

}  // namespace

void convolve(const ConvolutionRow& row) { convolve_row<Ops>(row); }

}  // namespace subcat::kernels::avx_vnni
SUBCAT_END_SET
#endif
