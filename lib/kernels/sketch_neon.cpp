#if defined(__aarch64__)
#include "kernels/neon_dot.h"
#include "kernels/sketch_scan.h"

namespace subcat::kernels {
namespace {

template <bool HasDot>
struct Set {
  using Vector = int32x4_t;
  static constexpr int kRows = 8;

  static Vector add(Vector sums, Vector cells, Vector weights) {
    return add_dot<HasDot>(sums, vreinterpretq_s8_s32(cells), vreinterpretq_s8_s32(weights));
  }
  static Vector widen(Vector sums) { return sums; }
  static unsigned above(Vector totals, int32_t threshold) {
    return vaddvq_u32(vandq_u32(vcgtq_s32(totals, vdupq_n_s32(threshold)), uint32x4_t{1, 2, 4, 8}));
  }
};

}  // namespace

void neon::find_hits(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
                     std::vector<Cell>& hits) {
  scan_sketch<Set<false>>(subcategory, map, corners, hits);
}

void neon_dot::find_hits(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
                         std::vector<Cell>& hits) {
  scan_sketch<Set<true>>(subcategory, map, corners, hits);
}

}  // namespace subcat::kernels
#endif
