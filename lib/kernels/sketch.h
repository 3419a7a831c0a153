#pragma once

#include <span>
#include <vector>

#include "subcat/model.h"

namespace subcat::kernels {

/// An area of a feature map, reduced to sketch channels. Four channels make a word and the words of a row are
/// adjacent, so a vector holds neighbouring windows and no sums run across lanes.
struct SketchMap {
  static constexpr int kPlanes = kSketchChannels / 4;

  CellArea area;
  ptrdiff_t pitch = 0;          ///< Words in a row of one plane, with slack for whole vectors.
  std::vector<uint32_t> words;  ///< By row, plane and column, with spare rows.
  std::vector<int32_t> dots;    ///< Working memory.

  ptrdiff_t index(Cell cell, int plane) const {
    return ((cell.y - area.y.first) * kPlanes + plane) * pitch + cell.x - area.x.first;
  }
};

/// Reads up to 7 cells right of `area`, whose values do not matter.
void fill_sketch_map(std::span<const SketchChannel> channels, const FeatureMap& features,
                     const CellArea& area, SketchMap& map);

/// Appends, in no particular order, those of `corners` where the subcategory's sketch exceeds its threshold.
/// Their windows must lie in the map's area.
void find_sketch_hits(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
                      std::vector<Cell>& hits);

}  // namespace subcat::kernels
