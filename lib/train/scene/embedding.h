#pragma once

#include "eval/progress.h"
#include "scene/descriptor.h"
#include "subcat/scene_training.h"
#include "train/scene/selection.h"

namespace subcat::train {

/// Training pictures as short vectors. Each picture gives two: itself, and a mirror image that has been
/// through the scaling of a video frame.
struct Embedding {
  static constexpr int kCopies = 2;

  SceneFeatures features;
  Eigen::VectorXf mean;    ///< Of the descriptors.
  Eigen::MatrixXf axes;    ///< A point is axes' (descriptor - mean).
  Eigen::MatrixXf points;  ///< Column kCopies * picture + copy. Their mean squared length is about 1.
  float gist_radius = 0;   ///< Nearly all GIST parts are this near to the mean's.
};

/// Chooses the picture size, learns the HOG words if they are wanted, and describes and reduces every
/// picture. Advances `progress` by one for each.
Embedding embed(const SceneSet& set, const SceneTrainingOptions& options, Progress& progress);

}  // namespace subcat::train
