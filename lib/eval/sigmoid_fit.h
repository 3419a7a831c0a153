#pragma once

#include <span>

#include "subcat/model.h"

namespace subcat::train {

struct ScoredTarget {
  float score = 0;
  float target = 0;  ///< From 0 to 1.
  float weight = 1;
};

/// Equation 6: minimises the cross-entropy plus `shrinkage` / 2 times the squared distance of (a, b) from
/// `prior`. The result always increases.
Sigmoid fit_sigmoid(std::span<const ScoredTarget> points, const Sigmoid& prior, double shrinkage);

}  // namespace subcat::train
