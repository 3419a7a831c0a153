// Linear templates over embedded points, and the one objective that every way of training them fills in.
#pragma once

#include <functional>
#include <vector>

#include "kernels/matrix.h"
#include "subcat/scene_training.h"

namespace subcat::train {

/// The last row of the points. Its size leaves the biases nearly unregularised.
inline constexpr float kBiasFeature = 2;

struct Examples {
  Eigen::MatrixXf points;                ///< One a column, ending in kBiasFeature.
  std::vector<std::vector<int>> labels;  ///< Of each point.
  std::vector<int> fine_labels;
  std::vector<int> pictures;  ///< Copies of one picture must stay on one side of any split.
  int label_count = 0;

  Examples where(const std::function<bool(int picture)>& keep) const;
  bool has_label(Eigen::Index point, int label) const;
};

struct Templates {
  Eigen::MatrixXf weights;  ///< One subcategory a column, label by label.
  std::vector<int> first;   ///< Each label's first column, and then the number of columns.
  bool sums = true;         ///< As SceneModel::sums_subcategories.

  int labels() const { return static_cast<int>(first.size()) - 1; }
  int count(int label) const { return first[label + 1] - first[label]; }
  /// A row for each label and a column for each point.
  Eigen::MatrixXf label_scores(const Eigen::MatrixXf& points) const;
};

/// Replaces one point's scores, one for each subcategory, by the loss's gradient, and returns the loss.
using Loss = std::function<float(Eigen::Index point, Eigen::Ref<Eigen::VectorXf> scores)>;

/// The summed loss as a function of parameters whose plain squared length is the regulariser.
class Risk {
 public:
  Risk(const Eigen::MatrixXf& points, std::vector<int> first, Costs costs, Loss loss);

  Eigen::VectorXd parameters_of(const Eigen::MatrixXf& weights) const;
  Eigen::MatrixXf weights_of(const Eigen::Ref<const Eigen::VectorXd>& parameters) const;
  /// A rough second derivative of the regularised risk in each parameter.
  Eigen::VectorXd curvatures() const;
  /// Fixed chunks are summed in order, so the result does not depend on the number of threads.
  double evaluate(const Eigen::Ref<const Eigen::VectorXd>& parameters,
                  Eigen::Ref<Eigen::VectorXd> gradient) const;

 private:
  const Eigen::MatrixXf& points_;
  std::vector<int> first_;
  float shared_gain_;
  float own_gain_;
  Loss loss_;
};

/// Each minimises |parameters|² / 2 + risk and returns the weights: by L-BFGS for a smooth loss, or with
/// dlib's cutting-plane solver, which cannot start from `weights`, for a convex one.
Eigen::MatrixXf minimize_smooth(const Risk& risk, const Eigen::MatrixXf& weights);
Eigen::MatrixXf minimize_with_oca(const Risk& risk, const Eigen::MatrixXf& weights,
                                  double relative_gap = 0.02);

}  // namespace subcat::train
