#include "kernels/fold.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fold.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {

// The compiler vectorises the first loop for each target.
void fold_pixels(const RgbImage& picture, int y, int columns, uint8_t* HWY_RESTRICT cells) {
  constexpr int kCell = kFoldedChannels;
  const int width = picture.width();
  const int whole = 2 * y + 1 < picture.height() ? width / 2 : 0;
  if (whole > 0) {
    const uint8_t* HWY_RESTRICT red = picture.planes[0].view().row(2 * y);
    const uint8_t* HWY_RESTRICT green = picture.planes[1].view().row(2 * y);
    const uint8_t* HWY_RESTRICT blue = picture.planes[2].view().row(2 * y);
    const auto pixel = [&](int at) {
      return ((red[at] | uint32_t{green[at]} << 8 | uint32_t{blue[at]} << 16) >> 1 & 0x7F7F7F) |
             uint32_t{kGreyByte} << 24;
    };
    for (int x = 0; x < whole; ++x) {
      for (int corner = 0; corner < 4; ++corner) {
        const uint32_t word = pixel(corner / 2 * width + 2 * x + corner % 2);
        hwy::CopyBytes<4>(&word, cells + kCell * x + 4 * corner);
      }
    }
  }
  std::fill(cells + kCell * whole, cells + kCell * columns, kGreyByte);
  for (int row = 2 * y; row < std::min(2 * y + 2, picture.height()); ++row) {
    for (int x = 2 * whole; x < width; ++x) {
      for (int c = 0; c < 3; ++c)
        cells[x / 2 * kCell + row % 2 * 8 + x % 2 * 4 + c] = picture.planes[c].view().row(row)[x] >> 1;
    }
  }
}

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(fold_pixels);

void fold_row(const RgbImage& picture, int y, int columns, uint8_t* cells) {
  HWY_DYNAMIC_DISPATCH(fold_pixels)(picture, y, columns, cells);
}

}  // namespace subcat::kernels
#endif
