#pragma once

#include <optional>

#include "eval/progress.h"
#include "train/scene/methods.h"

namespace subcat::train {

/// Hears how long a trial took, in fits of one template a label.
using TrialCallback = std::function<void(int effort)>;

/// The effort that a whole search usually takes, for estimating time.
int usual_effort(int pictures_per_label);

/// The trials made, best first. Subcategories win only if they beat one template.
std::vector<Trial> search_recipes(const Examples& examples, const SceneTrainingOptions& options,
                                  const TrialCallback& after_trial);

}  // namespace subcat::train
