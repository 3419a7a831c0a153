#pragma once

#include "subcat/hog.h"

namespace subcat::kernels {

/// The widest strip. With its neighbours it makes 64 blocks, whose histograms stay in the L1 cache.
inline constexpr int kStripColumns = 61;
/// Added to the energy of each block, in squared grey levels, so that noise in flat areas stays faint.
inline constexpr float kEnergyFloor = 0.25F;
inline constexpr float kClip = 0.2F;
inline constexpr float kEnergyGain = 0.2357F;  // 1 / sqrt(18)

/// A cell depends on pixels up to this many cells beyond it.
inline constexpr int kHogReach = 2;

/// Fills `area` of `features`, which has the image's shape, strip by strip. Reads only pixels inside the
/// image.
void fill_hog(const ImageView& image, int cell_size, const CellArea& area, FeatureMap& features);

}  // namespace subcat::kernels
