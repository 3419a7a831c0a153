// Copy-paste augmentation, which makes crowds. The photos seldom show small people close together, and
// cameras often do.
#pragma once

#include <functional>

#include "train/net/composition.h"
#include "train/net/picture_store.h"

namespace subcat::train {

/// The data set's upright people, cut out with soft edges.
class CopyPaste {
 public:
  CopyPaste(const Dataset& dataset, const PictureStore& store, const std::function<bool(size_t)>& may_use);

  /// Lays a few over the crop, mostly beside a person who is there.
  void add_to(LabelledCrop& crop, int label, Random& random) const;

 private:
  void add_one(LabelledCrop& crop, int label, Random& random) const;

  std::vector<cv::Mat> cutouts_;
};

}  // namespace subcat::train
