#pragma once

#include <memory>
#include <vector>

#include "subcat/image.h"

namespace subcat {

/// Oliva and Torralba's descriptor: the mean Gabor energy at 4 scales and 8 orientations over a grid of
/// blocks. Entry (8 scale + orientation) blocks² + column * blocks + row; scale 0 is the finest.
class SUBCAT_API Gist {
 public:
  static constexpr int kFilters = 32;
  static constexpr int kLeastSize = 32;
  static constexpr int kMostSize = 512;

  /// Pictures are scaled to `size` pixels on their short side and cropped to the centre square.
  /// Throws Error unless the size is within its limits, and blocks are at least 2 pixels.
  explicit Gist(int size = 128, int blocks = 4);

  /// Thread-safe. A flat picture gives zeros.
  std::vector<float> compute(const ImageView& image) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace subcat
