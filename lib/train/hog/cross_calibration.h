#pragma once

#include <span>

#include "eval/progress.h"
#include "train/hog/latent_svm.h"

namespace subcat::train {

/// Scans each of the first `pictures` with the folds that did not learn from it. From what they find, each
/// whole mixture gets its sigmoids, cascade, confidences, threshold and held-out figures. The folds are used
/// up.
void calibrate_by_folds(std::span<FoldedMixture> mixtures, const Corpus& corpus, int pictures,
                        bool per_subcategory, Progress& progress);

}  // namespace subcat::train
