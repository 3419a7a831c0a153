#include "train/scene/templates.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>

#include "scene/pooling.h"
#include "train/common/linear_algebra.h"

namespace subcat::train {

using Eigen::Index;
using Eigen::MatrixXf;

Examples Examples::where(const std::function<bool(int)>& keep) const {
  Examples result{.label_count = label_count};
  std::vector<Index> columns;
  for (Index i = 0; i < points.cols(); ++i) {
    if (!keep(pictures[i])) continue;
    columns.push_back(i);
    result.labels.push_back(labels[i]);
    result.fine_labels.push_back(fine_labels[i]);
    result.pictures.push_back(pictures[i]);
  }
  result.points = points(Eigen::all, columns);
  return result;
}

bool Examples::has_label(Index point, int label) const {
  return std::find(labels[point].begin(), labels[point].end(), label) != labels[point].end();
}

MatrixXf Templates::label_scores(const MatrixXf& points) const {
  const MatrixXf scores = product(weights.transpose(), points);
  MatrixXf pooled(labels(), points.cols());
  for (Index i = 0; i < points.cols(); ++i) {
    for (int l = 0; l < labels(); ++l)
      pooled(l, i) = pool_subcategories(scores.col(i).segment(first[l], count(l)), sums);
  }
  return pooled;
}

// The parameters are a matrix: a column for each subcategory, then one for each label.
Risk::Risk(const MatrixXf& points, std::vector<int> first, Costs costs, Loss loss)
    : points_(points),
      first_(std::move(first)),
      shared_gain_(std::sqrt(costs.shared)),
      own_gain_(std::sqrt(costs.own)),
      loss_(std::move(loss)) {}

Eigen::VectorXd Risk::parameters_of(const MatrixXf& weights) const {
  const int labels = static_cast<int>(first_.size()) - 1;
  MatrixXf parameters(weights.rows(), first_.back() + labels);
  for (int l = 0; l < labels; ++l) {
    const auto own = weights.middleCols(first_[l], first_[l + 1] - first_[l]);
    const auto count = static_cast<float>(own.cols());
    // The split of the label's mean template that costs least.
    const Eigen::VectorXf shared =
        own.rowwise().sum() * shared_gain_ / (count * shared_gain_ * shared_gain_ + own_gain_ * own_gain_);
    parameters.col(first_.back() + l) = shared;
    parameters.middleCols(first_[l], own.cols()) = (own.colwise() - shared_gain_ * shared) / own_gain_;
  }
  return parameters.reshaped().cast<double>();
}

MatrixXf Risk::weights_of(const Eigen::Ref<const Eigen::VectorXd>& parameters) const {
  const int labels = static_cast<int>(first_.size()) - 1;
  const MatrixXf columns = parameters.cast<float>().reshaped(points_.rows(), first_.back() + labels);
  MatrixXf weights = own_gain_ * columns.leftCols(first_.back());
  for (int l = 0; l < labels; ++l) {
    weights.middleCols(first_[l], first_[l + 1] - first_[l]).colwise() +=
        shared_gain_ * columns.col(first_.back() + l);
  }
  return weights;
}

Eigen::VectorXd Risk::curvatures() const {
  constexpr float kUndecided = 0.3F;  // The share of the points on which a loss usually bends.
  const int labels = static_cast<int>(first_.size()) - 1;
  const Eigen::VectorXf energies = kUndecided * points_.rowwise().squaredNorm();
  MatrixXf columns(points_.rows(), first_.back() + labels);
  columns.leftCols(first_.back()).colwise() = energies * own_gain_ * own_gain_ / first_.back();
  columns.rightCols(labels).colwise() = energies * shared_gain_ * shared_gain_ / labels;
  return columns.reshaped().cast<double>().array() + 1;
}

double Risk::evaluate(const Eigen::Ref<const Eigen::VectorXd>& parameters,
                      Eigen::Ref<Eigen::VectorXd> gradient) const {
  constexpr Index kChunk = 512;
  const RowMatrix weights = weights_of(parameters);
  using Sum = std::pair<double, RowMatrix>;  // The loss, and its gradient in the weights.
  const auto add = [](const Sum& a, const Sum& b) { return Sum(a.first + b.first, a.second + b.second); };
  const auto [loss, slope] = tbb::parallel_deterministic_reduce(
      tbb::blocked_range<Index>(0, points_.cols(), kChunk),
      Sum(0, RowMatrix::Zero(weights.rows(), weights.cols())),
      [&](const tbb::blocked_range<Index>& range, const Sum& sum) {
        const auto chunk = points_.middleCols(range.begin(), static_cast<Index>(range.size()));
        RowMatrix scores = times(chunk.transpose(), weights);
        double chunk_loss = 0;
        for (Index i = 0; i < scores.rows(); ++i)
          chunk_loss += loss_(range.begin() + i, scores.row(i).transpose());
        return add({chunk_loss, times(chunk, scores)}, sum);
      },
      add);
  const int labels = static_cast<int>(first_.size()) - 1;
  MatrixXf columns(weights.rows(), first_.back() + labels);
  columns.leftCols(first_.back()) = own_gain_ * slope;
  for (int l = 0; l < labels; ++l) {
    columns.col(first_.back() + l) =
        shared_gain_ * slope.middleCols(first_[l], first_[l + 1] - first_[l]).rowwise().sum();
  }
  gradient = columns.reshaped().cast<double>();
  return loss;
}

}  // namespace subcat::train
