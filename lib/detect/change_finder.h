#pragma once

#include <optional>
#include <vector>

#include "subcat/box.h"
#include "subcat/image.h"

namespace subcat {

/// Finds where a fixed camera's picture has changed. Each block is compared with how it looked when it was
/// last reported, not with the frame before, so slow drift adds up until it is.
class ChangeFinder {
 public:
  /// The changed areas; nothing if everything counts as changed, as on the first frame, a cut or a pan.
  std::optional<std::vector<Box>> update(const ImageView& frame);
  void forget() { reference_ = {}; }

 private:
  Image reference_;
};

/// Grows each area by the margins, and replaces areas that then meet by their hull. The results are in whole
/// pixels.
std::vector<Box> grow_and_merge(std::vector<Box> areas, float margin_x, float margin_y);

}  // namespace subcat
