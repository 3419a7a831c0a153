// The conventions of a network, for inference and training alike.
//
// A map is a grid of cells, row by row, each cell a run of channels. Map 0 is the picture, folded. Layer i
// writes map i + 1. Weights are stored by output channel, row, column and input channel. Outside a map, every
// value is 0.
#pragma once

#include <span>
#include <vector>

#include "kernels/fold.h"
#include "subcat/export.h"

namespace subcat::net {

using kernels::kFoldedChannels;
using kernels::kGreyByte;
/// A pixel's byte stands for (byte - kGreyByte) * kPixelUnit.
inline constexpr float kPixelUnit = 1.F / 32;
/// Pixels from one cell to the next of the last map, in a network that marks no outputs.
inline constexpr int kCellSize = 16;
/// Each side of the picture is padded with grey to a multiple of this, the coarsest map's cell.
inline constexpr int kCoarsestCell = 32;

/// The cells of a map along a side of the picture.
constexpr int padded_cells(int pixels, int cell_size) {
  return (pixels + kCoarsestCell - 1) / kCoarsestCell * (kCoarsestCell / cell_size);
}

/// A convolution with a bias, plus another map if there is one to skip from, then ReLU unless it is linear.
struct LayerShape {
  static constexpr int kNoSkip = -1;

  int input = 0;     ///< The map that it reads.
  int channels = 0;  ///< A multiple of 16.
  int size = 3;      ///< Cells a side: 1 to 3, or if it is depthwise 3 or 5.
  int stride = 1;
  int skip = kNoSkip;  ///< A map of the output's resolution, or one of half that, whose cells are repeated.
  bool depthwise = false;
  bool linear = false;
  bool output = false;  ///< The head reads it with templates of 1x1. If none is marked, the last with 3x3.
  bool operator==(const LayerShape&) const = default;
};

/// Pixels from one cell of a map to the next.
SUBCAT_API int cell_size_of(std::span<const LayerShape> shapes, int map);

/// The layers that the head reads.
SUBCAT_API std::vector<int> outputs_of(std::span<const LayerShape> shapes);

/// Throws Error unless the layers fit together.
SUBCAT_API void check_shapes(std::span<const LayerShape> shapes);

}  // namespace subcat::net
