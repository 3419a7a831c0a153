// Points are columns throughout.
#pragma once

#include "kernels/matrix.h"

namespace subcat::train {

Eigen::MatrixXf parallel_product(const kernels::MatrixView& a, const kernels::MatrixView& b);

/// a b on all threads, with the same result for any number of them.
template <typename A, typename B>
Eigen::MatrixXf product(const A& a, const B& b) {
  return parallel_product(view_of(a), view_of(b));
}

/// Decorrelates `points` by the covariance of `background`, to whose diagonal `ridge` times its mean is
/// added.
void whiten(Eigen::MatrixXf& points, Eigen::MatrixXf background, float ridge);

/// An orthonormal basis of the directions in which centred `points` vary most, strongest first.
/// Columns beyond their rank are zero.
Eigen::MatrixXf principal_axes(const Eigen::MatrixXf& points, int count);

/// Gives each column unit length. Zero columns stay zero.
void normalize_columns(Eigen::MatrixXf& points);

/// The w that minimises |points' w - targets|² + penalty |w|², with a column of w for each column of targets.
Eigen::MatrixXf ridge_regression(const Eigen::MatrixXf& points, const Eigen::MatrixXf& targets,
                                 float penalty);

/// k-means, seeded. Returns each point's cluster; none of the `k` is empty if there are that many points.
std::vector<int> k_means(const Eigen::MatrixXf& points, int k, int seed, Eigen::MatrixXf* centres = nullptr);

}  // namespace subcat::train
