#if defined(__x86_64__)
#include <immintrin.h>

#include "kernels/instruction_set.h"
#include "kernels/sketch_sets.h"

SUBCAT_BEGIN_AVX2
#include "kernels/sketch_scan.h"

namespace subcat::kernels::avx2 {
namespace {

// Sums are two 16-bit halves, which max_sketch_weight keeps from overflowing.
struct Set {
  using Vector = int32_t __attribute__((vector_size(32)));
  static constexpr int kRows = 6;

  static Vector add(Vector sums, Vector cells, Vector weights) {
    // Given an intrinsic, GCC does all the products first and spills the sums.
    asm volatile("vpaddw %1, %0, %0"
                 : "+x"(sums)
                 : "x"(_mm256_maddubs_epi16(__m256i(cells), __m256i(weights))));
    return sums;
  }
  static Vector widen(Vector sums) { return Vector(_mm256_madd_epi16(__m256i(sums), _mm256_set1_epi16(1))); }
  static unsigned above(Vector totals, int32_t threshold) {
    return _mm256_movemask_ps(__m256(totals > threshold));
  }
};

}  // namespace

void find_hits(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
               std::vector<Cell>& hits) {
  scan_sketch<Set>(subcategory, map, corners, hits);
}

}  // namespace subcat::kernels::avx2
SUBCAT_END_SET
#endif
