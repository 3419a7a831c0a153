#pragma once

#include "subcat/train.h"
#include "train/data/dataset.h"
#include "train/detect/calibration_fit.h"
#include "train/detect/clustering.h"
#include "train/progress.h"

namespace subcat::train {

/// Trains a mixture for each label, on the threads of the caller's arena. The result does not depend on how
/// many there are. Each mixture's `training` holds its held-out figures. Throws Error if the data cannot
/// teach a label.
Model train_detector(const Dataset& dataset, const TrainingOptions& options,
                     const ProgressCallback& callback = {});

/// Adds a problem that names the labels which the starting model has, and the trained one will not.
void note_dropped_labels(Dataset& dataset, const TrainingOptions& options);

}  // namespace subcat::train
