#if defined(__x86_64__)
#include <immintrin.h>

#include "kernels/instruction_set.h"
#include "kernels/sketch_sets.h"

SUBCAT_BEGIN_SSE4
#include "kernels/sketch_scan.h"

namespace subcat::kernels::sse4 {
namespace {

// Sums are two 16-bit halves, which max_sketch_weight keeps from overflowing.
struct Set {
  using Vector = int32_t __attribute__((vector_size(16)));
  static constexpr int kRows = 6;

  static Vector add(Vector sums, Vector cells, Vector weights) {
    return Vector(_mm_add_epi16(__m128i(sums), _mm_maddubs_epi16(__m128i(cells), __m128i(weights))));
  }
  static Vector widen(Vector sums) { return Vector(_mm_madd_epi16(__m128i(sums), _mm_set1_epi16(1))); }
  static unsigned above(Vector totals, int32_t threshold) {
    return _mm_movemask_ps(__m128(totals > threshold));
  }
};

}  // namespace

void find_hits(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
               std::vector<Cell>& hits) {
  scan_sketch<Set>(subcategory, map, corners, hits);
}

}  // namespace subcat::kernels::sse4
SUBCAT_END_SET
#endif
