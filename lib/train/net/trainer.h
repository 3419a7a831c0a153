#pragma once

#include "subcat/train.h"
#include "train/net/recipe.h"

namespace subcat::train {

/// Trains a network and the templates of `labels` together. Each of the labels has boxes in the data.
Model train_on_network(const Dataset& dataset, const std::vector<std::string>& labels,
                       const TrainingOptions& options, const Recipe& recipe,
                       const ProgressCallback& callback);

}  // namespace subcat::train
