#pragma once

#include "subcat/scene_model.h"
#include "train/scene/scene_set.h"
#include "train/scene/selection.h"

namespace subcat::train {

struct SceneTraining {
  SceneModel model;
  std::vector<Trial> trials;  ///< Best first; the model follows the first.
  bool flattered = false;     ///< The trials had to hold out pictures that are like the others.
};

const char* name_of(SceneMethod method);

/// Runs on the threads of the caller's arena; the result does not depend on how many there are.
/// Throws Error if there are fewer than two labels.
SceneTraining train_scenes(const SceneSet& set, const SceneTrainingOptions& options,
                           const ProgressCallback& callback = {});

}  // namespace subcat::train
