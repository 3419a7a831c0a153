// Changes to a trained model that need none of its original data.
#pragma once

#include "subcat/model.h"
#include "train/data/dataset.h"
#include "train/progress.h"

namespace subcat::train {

/// Refits the sigmoids, confidences and thresholds of the labels that `dataset` has boxes of.
/// Throws Error if it has none.
Model recalibrate(Model model, const Dataset& dataset, const ProgressCallback& callback = {});

/// Teaches the roots to reject what fools them in `backgrounds`, while each subcategory's mean example keeps
/// its score. `labels` are those to change; empty for all.
Model adapt(Model model, const Dataset& backgrounds, const std::vector<std::string>& labels,
            size_t memory_bytes, const ProgressCallback& callback = {});

}  // namespace subcat::train
