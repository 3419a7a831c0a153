#if defined(__x86_64__)
#include <immintrin.h>

#include "kernels/instruction_set.h"
#include "kernels/sketch_sets.h"

SUBCAT_BEGIN_AVX512
#include "kernels/sketch_scan.h"

namespace subcat::kernels::avx512 {
namespace {

struct Set {
  using Vector = int32_t __attribute__((vector_size(64)));
  static constexpr int kRows = 8;

  static Vector add(Vector sums, Vector cells, Vector weights) {
    return Vector(_mm512_dpbusd_epi32(__m512i(sums), __m512i(cells), __m512i(weights)));
  }
  static Vector widen(Vector sums) { return sums; }
  static unsigned above(Vector totals, int32_t threshold) {
    return _mm512_cmpgt_epi32_mask(__m512i(totals), _mm512_set1_epi32(threshold));
  }
};

}  // namespace

void find_hits(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
               std::vector<Cell>& hits) {
  scan_sketch<Set>(subcategory, map, corners, hits);
}

}  // namespace subcat::kernels::avx512
SUBCAT_END_SET
#endif
