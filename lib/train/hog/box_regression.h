#pragma once

#include "train/hog/latent_svm.h"

namespace subcat::train {

/// Learns to move each subcategory's windows onto the true boxes, from the root's features and the parts'
/// shifts. Each fold's regressors do not see that fold.
void fit_box_regressors(FoldedMixture& mixture, const Corpus& corpus, const Positives& positives, int seed);

}  // namespace subcat::train
