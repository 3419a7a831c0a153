#pragma once

#include <Eigen/Core>

#include "train/hog/positives.h"

namespace subcat::train {

/// Unit vectors to cluster by: the HOG of each positive, warped to one size, whitened by the statistics of
/// random windows and reduced by PCA. Column 2i is positive i, and column 2i + 1 its mirror image.
Eigen::MatrixXf describe_appearance(const Corpus& corpus, const std::vector<Positive>& positives, int seed);

}  // namespace subcat::train
