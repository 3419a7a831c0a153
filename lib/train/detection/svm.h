#pragma once

#include <span>
#include <vector>

#include "detection/sample.h"
#include "tune.h"

namespace subcat::train {

/// Quadratic shift costs are drawn toward the first, and never fall below the second.
#define kUsualShiftCost TUNE(DEF, 0.02)
#define kLeastShiftCost TUNE(MINDEF, 0.005)

struct SvmSolution {
  Weights weights;
  std::vector<float> duals;  ///< One for each sample.
};

/// Equation 1 for one template: minimises |w|² / 2 + the sum of cost * hinge loss, with a free bias, by dual
/// coordinate descent from each sample's `dual` and from `bias`. There must be samples of both signs.
/// It stops once no margin is off by more than `tolerance`.
SvmSolution solve_svm(std::span<const Sample* const> samples, float bias, float tolerance = 0.03F);

}  // namespace subcat::train
