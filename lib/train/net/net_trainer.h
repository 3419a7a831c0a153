#pragma once

#include "train/detect/trainer.h"
#include "train/net/float_network.h"

namespace subcat::train {

/// Tunes a network and the templates of `labels` together. Each of the labels has boxes in the data.
/// `unrounded` gets the weights as they were before they became bytes.
Model train_on_network(const Dataset& dataset, const std::vector<std::string>& labels,
                       const TrainingOptions& options, const ProgressCallback& callback,
                       FloatNetwork* unrounded = nullptr);

}  // namespace subcat::train
