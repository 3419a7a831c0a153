#pragma once

#include <Eigen/Core>

#include "subcat/scene_classifier.h"
#include "train/progress.h"
#include "train/scene/scene_set.h"

namespace subcat::train {

/// All in percent, and only for labels that have pictures.
struct SceneEvaluation {
  std::vector<int> labels;
  std::vector<double> average_precisions;
  std::vector<double> accuracies;  ///< A picture is right if the best label is one of its own.
  Eigen::MatrixXi confusion;       ///< Pictures by true label (row) and best label (column), for all labels.

  double mean_average_precision() const;
  double mean_accuracy() const;
};

/// `confidences` has a row for each label and a column for each picture.
SceneEvaluation evaluate_scenes(const Eigen::MatrixXf& confidences,
                                const std::vector<std::vector<int>>& truth);

/// Renumbers the set's labels as the model's. Pictures with none of them are left out and listed in
/// `problems`; throws Error if that leaves none.
void match_labels(const SceneModel& model, SceneSet& set);

/// Classifies every picture.
std::vector<SceneReading> read_scenes(const std::shared_ptr<const SceneModel>& model, const SceneSet& set,
                                      const ProgressCallback& callback = {});

/// The set's labels must match the model's.
SceneEvaluation evaluate_scenes(const std::vector<SceneReading>& readings, const SceneSet& set);

}  // namespace subcat::train
