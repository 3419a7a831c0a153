#include "train/common/linear_algebra.h"

#include <tbb/parallel_for.h>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <opencv2/core.hpp>

#include "train/common/random.h"

namespace subcat::train {

using Eigen::MatrixXf;

namespace {

// The left singular vectors, strongest first.
MatrixXf orthonormalized(const MatrixXf& columns) {
  const Eigen::SelfAdjointEigenSolver<MatrixXf> solver(product(columns.transpose(), columns));
  const Eigen::ArrayXf values = solver.eigenvalues();
  const Eigen::VectorXf scales =
      (values > 1e-6F * values.maxCoeff()).select(values.abs().max(1e-30F).rsqrt(), 0);
  return product(columns, MatrixXf((solver.eigenvectors() * scales.asDiagonal()).rowwise().reverse()));
}

}  // namespace

// The result is stored by columns, so it is computed as the rows of b' a', in tiles of a fixed size.
MatrixXf parallel_product(const kernels::MatrixView& a, const kernels::MatrixView& b) {
  constexpr ptrdiff_t kTile = 192;
  MatrixXf result(a.rows, b.columns);
  const ptrdiff_t tiles_down = (a.rows + kTile - 1) / kTile;
  tbb::parallel_for(ptrdiff_t{0}, tiles_down * ((b.columns + kTile - 1) / kTile), [&](ptrdiff_t tile) {
    const ptrdiff_t row = tile % tiles_down * kTile;
    const ptrdiff_t column = tile / tiles_down * kTile;
    kernels::multiply(
        {b.data + column * b.column_step, std::min(kTile, b.columns - column), b.rows, b.column_step,
         b.row_step},
        {a.data + row * a.row_step, a.columns, std::min(kTile, a.rows - row), a.column_step, a.row_step},
        &result(row, column), a.rows);
  });
  return result;
}

std::vector<int> k_means(const MatrixXf& points, int k, int seed, MatrixXf* centres) {
  constexpr int kIterations = 25;
  const cv::Mat rows(static_cast<int>(points.cols()), static_cast<int>(points.rows()), CV_32F,
                     const_cast<float*>(points.data()));
  std::vector<int> clusters(points.cols());
  if (k <= 1 && !centres) return clusters;
  cv::Mat means;
  cv::theRNG() = cv::RNG(seed + 1);
  cv::kmeans(rows, k, clusters, {cv::TermCriteria::COUNT, kIterations, 0}, 1, cv::KMEANS_PP_CENTERS, means);
  if (centres) *centres = Eigen::Map<const MatrixXf>(means.ptr<float>(), points.rows(), k);
  return clusters;
}

void whiten(MatrixXf& points, MatrixXf background, float ridge) {
  background.colwise() -= Eigen::VectorXf(background.rowwise().mean());
  MatrixXf covariance = product(background, background.transpose()) / background.cols();
  covariance.diagonal().array() += ridge * covariance.diagonal().mean() + 1e-6F;
  covariance.llt().matrixL().solveInPlace(points);
}

// Subspace iteration: a full decomposition would spend nearly all its time on axes that are thrown away.
MatrixXf principal_axes(const MatrixXf& points, int count) {
  constexpr int kIterations = 3;
  Random random{count};
  MatrixXf axes(points.rows(), std::min<Eigen::Index>(count, points.rows()));
  for (float& value : axes.reshaped()) value = random.uniform(-1, 1);
  for (int i = 0; i < kIterations; ++i) {
    axes = orthonormalized(product(points, orthonormalized(product(points.transpose(), axes))));
  }
  return axes;
}

void normalize_columns(MatrixXf& points) {
  for (auto point : points.colwise()) point /= std::max(point.norm(), 1e-12F);
}

// Conjugate gradients, which never form the normal equations; the penalty makes a few steps enough.
MatrixXf ridge_regression(const MatrixXf& points, const MatrixXf& targets, float penalty) {
  constexpr int kIterations = 12;
  MatrixXf weights = MatrixXf::Zero(points.rows(), targets.cols());
  MatrixXf residual = points * targets;
  MatrixXf direction = residual;
  for (int i = 0; i < kIterations; ++i) {
    const MatrixXf projected = times(points.transpose(), direction);
    const MatrixXf image = times(projected.transpose(), points.transpose()).transpose() + penalty * direction;
    for (Eigen::Index c = 0; c < targets.cols(); ++c) {
      const float before = residual.col(c).squaredNorm();
      if (before < 1e-12F) continue;
      const float step = before / direction.col(c).dot(image.col(c));
      weights.col(c) += step * direction.col(c);
      residual.col(c) -= step * image.col(c);
      direction.col(c) = residual.col(c) + residual.col(c).squaredNorm() / before * direction.col(c);
    }
  }
  return weights;
}

}  // namespace subcat::train
