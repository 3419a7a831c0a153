#include <dlib/optimization/optimization.h>
#include <dlib/optimization/optimization_oca.h>

#include "train/scene/templates.h"

namespace subcat::train {
namespace {

using Vector = dlib::matrix<double, 0, 1>;

Eigen::Map<Eigen::VectorXd> as_eigen(Vector& vector) { return {&vector(0), vector.size()}; }

// dlib's own threaded problem class sums in the order that threads finish, so its weights vary from run to
// run.
class CuttingPlaneProblem : public dlib::oca_problem<Vector> {
 public:
  CuttingPlaneProblem(const Risk& risk, long size, double relative_gap)
      : risk_(risk), size_(size), gap_(relative_gap) {}

  double get_c() const override { return 1; }
  long get_num_dimensions() const override { return size_; }
  bool risk_has_lower_bound(double& bound) const override {
    bound = 0;
    return true;
  }
  bool optimization_status(double objective, double gap, double /*risk*/, double /*risk_gap*/,
                           unsigned long /*planes*/, unsigned long iterations) const override {
    constexpr unsigned long kMaxIterations = 400;
    return gap <= gap_ * objective || iterations >= kMaxIterations;
  }
  void get_risk(Vector& parameters, double& risk, Vector& subgradient) const override {
    subgradient.set_size(size_);
    risk = risk_.evaluate(as_eigen(parameters), as_eigen(subgradient));
  }

 private:
  const Risk& risk_;
  long size_;
  double gap_;
};

}  // namespace

Eigen::MatrixXf minimize_smooth(const Risk& risk, const Eigen::MatrixXf& weights) {
  constexpr int kMemory = 8;
  constexpr int kMaxIterations = 120;
  constexpr double kRelativeGain = 3e-5;
  // The points' axes are uncorrelated, so in these units the objective is nearly round.
  const Eigen::VectorXd units = risk.curvatures().cwiseSqrt().cwiseInverse();
  Vector position(units.size());
  as_eigen(position) = risk.parameters_of(weights).cwiseQuotient(units);

  // dlib asks for the value and the gradient apart, and one pass gives both.
  Vector at;
  Vector gradient(units.size());
  double value = 0;
  const auto objective = [&](const Vector& x) {
    if (at.size() == 0 || at != x) {
      at = x;
      const Eigen::VectorXd parameters = as_eigen(at).cwiseProduct(units);
      value = risk.evaluate(parameters, as_eigen(gradient)) + parameters.squaredNorm() / 2;
      as_eigen(gradient) = (as_eigen(gradient) + parameters).cwiseProduct(units);
    }
    return value;
  };
  const auto slope = [&](const Vector& x) {
    objective(x);
    return gradient;
  };
  const double enough = kRelativeGain * objective(position) + 1e-9;
  dlib::find_min(dlib::lbfgs_search_strategy(kMemory),
                 dlib::objective_delta_stop_strategy(enough, kMaxIterations), objective, slope, position, 0);
  return risk.weights_of(as_eigen(position).cwiseProduct(units));
}

Eigen::MatrixXf minimize_with_oca(const Risk& risk, const Eigen::MatrixXf& weights, double relative_gap) {
  Vector parameters;
  dlib::oca()(CuttingPlaneProblem(risk, risk.parameters_of(weights).size(), relative_gap), parameters);
  return risk.weights_of(as_eigen(parameters));
}

}  // namespace subcat::train
