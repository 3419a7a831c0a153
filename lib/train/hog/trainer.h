#pragma once

#include "subcat/train.h"

namespace subcat::train {

/// The paper's method: a latent SVM for each of `labels`, which all have boxes in the data.
Model train_on_hog(const Dataset& dataset, const std::vector<std::string>& labels,
                   const TrainingOptions& options, const ProgressCallback& callback);

}  // namespace subcat::train
