#pragma once

#include <span>
#include <vector>

#include "train/hog/sample.h"

namespace subcat::train {

/// Quadratic shift costs are drawn toward the first, and never fall below the second.
inline constexpr float kUsualShiftCost = 0.02F;
inline constexpr float kLeastShiftCost = 0.005F;

struct SvmSolution {
  Weights weights;
  std::vector<float> duals;  ///< One for each sample.
};

/// Equation 1 for one template: minimises (|w|² + the sum of cost * hinge loss²) / 2, with a free bias, by
/// dual coordinate descent from each sample's `dual` and from `bias`. With the plain hinge, a template whose
/// few positives are outweighed collapses to zero. There must be samples of both signs. It stops once no
/// margin is off by more than `tolerance`.
SvmSolution solve_svm(std::span<const Sample* const> samples, float bias, float tolerance = 0.03F);

}  // namespace subcat::train
