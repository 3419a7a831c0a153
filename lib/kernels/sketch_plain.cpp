#include "kernels/sketch_scan.h"

namespace subcat::kernels::plain {
namespace {

struct Set {
  using Vector = int32_t;
  static constexpr int kRows = 2;

  static Vector add(Vector sums, Vector cells, Vector weights) {
    for (int shift = 0; shift < 32; shift += 8)
      sums += static_cast<int8_t>(cells >> shift) * static_cast<int8_t>(weights >> shift);
    return sums;
  }
  static Vector widen(Vector sums) { return sums; }
  static unsigned above(Vector totals, int32_t threshold) { return totals > threshold ? 1 : 0; }
};

}  // namespace

void find_hits(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
               std::vector<Cell>& hits) {
  scan_sketch<Set>(subcategory, map, corners, hits);
}

}  // namespace subcat::kernels::plain
