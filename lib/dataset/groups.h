// Pictures that must be held out together, as a model that has learned one of them knows the others.
#pragma once

#include "subcat/dataset.h"

namespace subcat::train {

struct Groups {
  std::vector<size_t> of;  ///< For each picture, the index of one in its group.
  /// Nearly all pictures are alike, so they were cut into runs of neighbours. A model can be calibrated on
  /// those, but any figure measured there flatters it.
  bool flattering = false;
};

/// Joins near-copies, and frames of one clip, which are told by their format, their names or their pixels.
Groups group_alike(std::span<const Picture> pictures);

}  // namespace subcat::train
