#include "eval/sigmoid_fit.h"

#include <dlib/optimization/optimization.h>

namespace subcat::train {

Sigmoid fit_sigmoid(std::span<const ScoredTarget> points, const Sigmoid& prior, double shrinkage) {
  using Parameters = dlib::matrix<double, 0, 1>;
  const Parameters start = {prior.a, prior.b};
  const auto loss = [&](const Parameters& p) {
    double sum = shrinkage / 2 * dlib::length_squared(p - start);
    for (const ScoredTarget& point : points) {
      const double z = p(0) * point.score + p(1);
      sum += point.weight * (std::max(z, 0.0) + std::log1p(std::exp(-std::abs(z))) - (1 - point.target) * z);
    }
    return sum;
  };
  const auto gradient = [&](const Parameters& p) {
    Parameters sum = shrinkage * (p - start);
    for (const ScoredTarget& point : points) {
      const double slope = point.weight * (point.target - 1 / (1 + std::exp(p(0) * point.score + p(1))));
      sum(0) += slope * point.score;
      sum(1) += slope;
    }
    return sum;
  };
  // The slope's bounds keep the ranking: a flat sigmoid erases it, and a steep one rounds it away.
  const Parameters lower = {-50.0, -200.0};
  const Parameters upper = {-0.1, 200.0};
  Parameters p = dlib::clamp(start, lower, upper);
  dlib::find_min_box_constrained(dlib::bfgs_search_strategy(), dlib::objective_delta_stop_strategy(1e-6, 200),
                                 loss, gradient, p, lower, upper);
  return {static_cast<float>(p(0)), static_cast<float>(p(1))};
}

}  // namespace subcat::train
