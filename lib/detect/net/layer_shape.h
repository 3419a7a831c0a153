// The conventions of a network, for inference and training alike.
//
// A map is a grid of cells, row by row, each cell a run of channels. Map 0 is the picture, folded. Layer i
// writes map i + 1. Weights are stored by output channel, row, column and input channel. Outside a map, every
// value is 0.
#pragma once

#include <span>

#include "kernels/fold.h"
#include "subcat/export.h"

namespace subcat::net {

using kernels::kFoldedChannels;
using kernels::kGreyByte;
/// A pixel's byte stands for (byte - kGreyByte) * kPixelUnit.
inline constexpr float kPixelUnit = 1.F / 32;
/// Pixels from one cell of the last map to the next.
inline constexpr int kCellSize = 16;
/// Each side of the picture is padded with grey to a multiple of this, the coarsest map's cell.
inline constexpr int kCoarsestCell = 32;

/// The cells of a map along a side of the picture.
constexpr int padded_cells(int pixels, int cell_size) {
  return (pixels + kCoarsestCell - 1) / kCoarsestCell * (kCoarsestCell / cell_size);
}

/// A convolution with a bias, plus another map if there is one to skip from, then ReLU.
struct LayerShape {
  static constexpr int kNoSkip = -1;

  int input = 0;     ///< The map that it reads.
  int channels = 0;  ///< A multiple of 16.
  int size = 3;      ///< 1 or 3 cells a side.
  int stride = 1;
  int skip = kNoSkip;  ///< The input itself, or a map of half the resolution, whose cells are repeated.
  bool operator==(const LayerShape&) const = default;
};

/// Pixels from one cell of a map to the next.
SUBCAT_API int cell_size_of(std::span<const LayerShape> shapes, int map);

/// Throws Error unless the layers fit together, and end in a map of kCellSize.
SUBCAT_API void check_shapes(std::span<const LayerShape> shapes);

}  // namespace subcat::net
