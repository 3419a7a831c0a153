#pragma once

#include <cstdint>

#include "subcat/image.h"

namespace subcat::kernels {

/// A folded cell holds 2 x 2 pixels, row by row, each as half its red, green and blue, and a grey filler.
inline constexpr int kFoldedChannels = 16;
inline constexpr int kGreyByte = 64;

/// Writes `columns` cells of row `y` of the folded picture, grey beyond its edges.
void fold_row(const RgbImage& picture, int y, int columns, uint8_t* cells);

}  // namespace subcat::kernels
