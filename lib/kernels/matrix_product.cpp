// A panel of b is copied, padded with zeros, to where it stays in the L1 cache while rows of a pass over it.
#include "kernels/matrix_product.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matrix_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
constexpr ptrdiff_t kLanes = hn::MaxLanes(Floats());
constexpr ptrdiff_t kWidth = 2 * kLanes;
constexpr ptrdiff_t kHeight = 6;
constexpr ptrdiff_t kDepth = 256;

void pack(const MatrixView& b, ptrdiff_t first_row, ptrdiff_t depth, ptrdiff_t column,
          float* HWY_RESTRICT panel) {
  const ptrdiff_t width = std::min(kWidth, b.columns - column);
  for (ptrdiff_t k = 0; k < depth; ++k, panel += kWidth) {
    const float* row = b.data + (first_row + k) * b.row_step + column * b.column_step;
    if (width == kWidth && b.column_step == 1) {
      for (const ptrdiff_t x : {ptrdiff_t{0}, kLanes}) Store(LoadU(Floats(), row + x), Floats(), panel + x);
    } else {
      for (ptrdiff_t x = 0; x < kWidth; ++x) panel[x] = x < width ? row[x * b.column_step] : 0;
    }
  }
}

// Rows past the end of `a` repeat its last.
HWY_INLINE void multiply_tile(const MatrixView& a, ptrdiff_t row, ptrdiff_t first_column, ptrdiff_t depth,
                              const float* panel, float* tile) {
  const Floats d;
  hn::Vec<Floats> sums[kHeight][2];
  const float* rows[kHeight];
  for (ptrdiff_t y = 0; y < kHeight; ++y) {
    sums[y][0] = sums[y][1] = Zero(d);
    rows[y] = a.data + std::min(row + y, a.rows - 1) * a.row_step + first_column * a.column_step;
  }
  for (ptrdiff_t k = 0; k < depth; ++k, panel += kWidth) {
    const auto left = Load(d, panel);
    const auto right = Load(d, panel + kLanes);
    for (ptrdiff_t y = 0; y < kHeight; ++y) {
      const auto factor = Set(d, rows[y][k * a.column_step]);
      sums[y][0] = MulAdd(factor, left, sums[y][0]);
      sums[y][1] = MulAdd(factor, right, sums[y][1]);
    }
  }
  for (ptrdiff_t y = 0; y < kHeight; ++y) {
    Store(sums[y][0], d, tile + y * kWidth);
    Store(sums[y][1], d, tile + y * kWidth + kLanes);
  }
}

HWY_INLINE void put_row(const float* HWY_RESTRICT sums, ptrdiff_t width, bool add, float* HWY_RESTRICT out) {
  const Floats d;
  ptrdiff_t x = 0;
  for (; x + kLanes <= width; x += kLanes)
    StoreU(Add(Load(d, sums + x), add ? LoadU(d, out + x) : Zero(d)), d, out + x);
  for (; x < width; ++x) out[x] = sums[x] + (add ? out[x] : 0);
}

void product_of(const MatrixView& a, const MatrixView& b, float* result, ptrdiff_t result_step) {
  HWY_ALIGN float panel[kDepth * kWidth];
  HWY_ALIGN float tile[kHeight * kWidth];
  for (ptrdiff_t k = 0; k < a.columns || k == 0; k += kDepth) {
    const ptrdiff_t depth = std::min(kDepth, a.columns - k);
    for (ptrdiff_t column = 0; column < b.columns; column += kWidth) {
      pack(b, k, depth, column, panel);
      for (ptrdiff_t row = 0; row < a.rows; row += kHeight) {
        multiply_tile(a, row, k, depth, panel, tile);
        for (ptrdiff_t y = 0; y < std::min(kHeight, a.rows - row); ++y) {
          put_row(tile + y * kWidth, std::min(kWidth, b.columns - column), k > 0,
                  result + (row + y) * result_step + column);
        }
      }
    }
  }
}

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(product_of);

void multiply(const MatrixView& a, const MatrixView& b, float* result, ptrdiff_t result_step) {
  HWY_DYNAMIC_DISPATCH(product_of)(a, b, result, result_step);
}

}  // namespace subcat::kernels
#endif
