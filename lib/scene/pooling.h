#pragma once

#include <Eigen/Core>

namespace subcat {

/// A label's score from those of its subcategories.
template <typename Scores>
float pool_subcategories(const Scores& scores, bool sum) {
  const float best = scores.maxCoeff();
  return sum ? best + std::log((scores.array() - best).exp().sum()) : best;
}

inline Eigen::VectorXf softmax(const Eigen::VectorXf& scores) {
  return (scores.array() - pool_subcategories(scores, true)).exp();
}

}  // namespace subcat
