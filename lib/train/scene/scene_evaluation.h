#pragma once

#include <Eigen/Core>

#include "eval/progress.h"
#include "subcat/scene_classifier.h"
#include "subcat/scene_training.h"

namespace subcat::train {

/// `confidences` has a row for each label and a column for each picture.
SceneEvaluation evaluate_scenes(const Eigen::MatrixXf& confidences,
                                const std::vector<std::vector<int>>& truth);

}  // namespace subcat::train
