#pragma once

#include "subcat/features.h"
#include "subcat/image.h"

/// Felzenszwalb's HOG, in bytes.
///
/// A cell is 32 consecutive bytes, and cells are stored row by row. Cell (x, y) is centred on pixel position
/// (x + 0.5, y + 0.5) * cell_size, and pixels vote bilinearly into the four nearest cells.
///
///   0..17   signed orientations: channel k is a gradient at 20k degrees from +x towards +y (down)
///   18..26  unsigned orientations
///   27..30  energy under the block up-left, up-right, down-left and down-right of the cell
///   31      set outside the frame, where all other channels are 0
///
/// A byte is min(round(value * kFeatureScale), kMaxFeature).
namespace subcat {

inline constexpr int kChannels = 32;
inline constexpr int kOrientations = 9;
inline constexpr int kUnsignedChannel = 18;
inline constexpr int kEnergyChannel = 27;
inline constexpr int kOutsideChannel = 31;
inline constexpr float kFeatureScale = 256;

/// The channel that `channel` turns into when the picture is mirrored left to right.
constexpr int mirrored_channel(int channel) {
  if (channel < kUnsignedChannel) return (3 * kOrientations - channel) % (2 * kOrientations);
  if (channel < kEnergyChannel) return kUnsignedChannel + (kEnergyChannel - channel) % kOrientations;
  if (channel < kOutsideChannel) return kEnergyChannel + ((channel - kEnergyChannel) ^ 1);
  return channel;
}

/// `cell_size` is 4 or 8 pixels. Each side of the result has cells_along() cells.
/// Every CPU gives the same bytes.
SUBCAT_API void compute_hog(const ImageView& image, int cell_size, FeatureMap& features);

}  // namespace subcat
