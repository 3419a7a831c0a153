#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "subcat/model.h"
#include "train/data/dataset.h"
#include "train/detect/calibration_fit.h"
#include "train/detect/clustering.h"
#include "train/progress.h"

namespace subcat::train {

struct TrainingOptions {
  std::vector<std::string> labels;  ///< Empty for all in the data.
  int subcategories = 0;            ///< K; 0 chooses by the number of boxes.
  Initialization initialization = Initialization::kAppearance;
  bool root_only = false;
  int parts = 0;
  bool calibrate = true;  ///< Whether each subcategory gets a sigmoid of its own.
  int cells = 48;         ///< The most root cells that an object covers.
  float cost = 0.007F;    ///< C, for each negative window.
  int seed = 0;
  size_t memory_bytes = size_t{2} << 30;
  std::filesystem::path checkpoint_folder;  ///< Empty to keep none.
};

/// Trains a mixture for each label, on the threads of the caller's arena. The result does not depend on how
/// many there are. Each mixture's `training` holds its held-out figures. Throws Error if the data cannot
/// teach a label.
Model train_detector(const Dataset& dataset, const TrainingOptions& options,
                     const ProgressCallback& callback = {});

}  // namespace subcat::train
