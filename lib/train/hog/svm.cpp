// Features are centred, which changes only the bias but takes away the direction that all HOG windows share
// and that would make coordinate descent crawl. The bias is kept free by the method of multipliers.
#include "train/hog/svm.h"

#include <algorithm>
#include <numeric>

#include "kernels/byte_vectors.h"
#include "train/common/random.h"

namespace subcat::train {
namespace {

// Shift costs are regularised 1 / kShiftFreedom times as strongly as filter weights.
constexpr float kShiftFreedom = 0.05F;
constexpr int kMaxSweeps = 60;
constexpr int kFocusedSweeps = 6;

class Solver {
 public:
  Solver(std::span<const Sample* const> samples, float bias)
      : samples_(samples),
        sum_(samples.front()->cells.size()),
        mean_(sum_.size()),
        shift_sum_(samples.front()->shifts.size()),
        shift_weights_(shift_sum_.size()) {
    const auto positives =
        std::count_if(samples.begin(), samples.end(), [](const Sample* s) { return s->positive; });
    for (const Sample* sample : samples) {
      const auto peers = static_cast<float>(sample->positive ? positives : std::ssize(samples) - positives);
      kernels::add_bytes(mean_, 0.5F / peers / kFeatureScale, sample->cells);
    }
    mean_squared_ = std::inner_product(mean_.begin(), mean_.end(), mean_.begin(), 0.0);
    double spread = 0;
    for (const Sample* sample : samples) {
      const double along_mean = kernels::dot_bytes(mean_, sample->cells) / kFeatureScale;
      const double centred = std::max(sample->squared_length - 2 * along_mean + mean_squared_, 0.0);
      const double shifts =
          std::inner_product(sample->shifts.begin(), sample->shifts.end(), sample->shifts.begin(), 0.0);
      terms_.push_back({along_mean, centred + kShiftFreedom * shifts, 0});
      spread += centred / static_cast<double>(samples.size());
    }
    bias_step_ = 0.1 * spread + 1e-3;
    for (size_t i = 0; i < samples.size(); ++i) move(i, samples[i]->dual);
    bias_ = bias + weights_along_mean() - bias_step_ * balance_;
  }

  SvmSolution solve(float tolerance) {
    Random random{std::ssize(samples_)};
    std::vector<size_t> all(samples_.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<size_t> undecided;
    for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
      undecided.clear();
      if (run(all, random, &undecided) < tolerance) break;
      // Most samples rest at zero; the others get several turns before all are looked at again.
      for (int i = 0; i < kFocusedSweeps; ++i) {
        if (run(undecided, random, nullptr) < tolerance / 2) break;
      }
    }
    SvmSolution solution{{sum_, shift_weights_, static_cast<float>(centred_bias() - weights_along_mean())},
                         {}};
    for (size_t j = 0; j < sum_.size(); ++j)
      solution.weights.cells[j] -= static_cast<float>(balance_) * mean_[j];
    for (const Term& term : terms_) solution.duals.push_back(static_cast<float>(term.dual));
    return solution;
  }

 private:
  struct Term {
    double along_mean;
    double curvature;
    double dual;
  };

  double sign(size_t i) const { return samples_[i]->positive ? 1 : -1; }
  double weights_along_mean() const { return sum_along_mean_ - balance_ * mean_squared_; }
  double centred_bias() const { return bias_ + bias_step_ * balance_; }

  double score(size_t i) const {
    const Sample& sample = *samples_[i];
    return kernels::dot_bytes(sum_, sample.cells) / kFeatureScale - balance_ * terms_[i].along_mean -
           weights_along_mean() + centred_bias() +
           std::inner_product(shift_weights_.begin(), shift_weights_.end(), sample.shifts.begin(), 0.F);
  }

  void move(size_t i, double dual) {
    const double change = (dual - terms_[i].dual) * sign(i);
    terms_[i].dual = dual;
    if (change != 0) kernels::add_bytes(sum_, static_cast<float>(change / kFeatureScale), samples_[i]->cells);
    sum_along_mean_ += change * terms_[i].along_mean;
    balance_ += change;
    for (size_t j = 0; j < shift_sum_.size(); ++j) {
      shift_sum_[j] += static_cast<float>(change * kShiftFreedom) * samples_[i]->shifts[j];
      shift_weights_[j] =
          j % 2 == 0 ? std::max(kUsualShiftCost + shift_sum_[j], kLeastShiftCost) : shift_sum_[j];
    }
  }

  // One step on each sample. Returns the largest violation of optimality that it met.
  double run(std::vector<size_t>& order, Random& random, std::vector<size_t>* undecided) {
    constexpr double kNearMargin = 0.05;
    std::shuffle(order.begin(), order.end(), random);
    double worst = 0;
    for (const size_t i : order) {
      const Term& term = terms_[i];
      const double softness = 1 / samples_[i]->cost;
      const double slack = 1 - sign(i) * score(i) - softness * term.dual;
      const double dual = std::max(term.dual + slack / (term.curvature + bias_step_ + softness), 0.0);
      const bool moves = dual != term.dual;
      if (undecided && (moves || std::abs(slack) < kNearMargin)) undecided->push_back(i);
      if (!moves) continue;
      worst = std::max(worst, std::abs(slack));
      move(i, dual);
    }
    bias_ += bias_step_ * balance_;
    return std::max(worst, std::abs(bias_step_ * balance_));
  }

  std::span<const Sample* const> samples_;
  std::vector<Term> terms_;
  std::vector<float> sum_;  // Of dual * sign * features; the weights are this less balance_ * mean_.
  std::vector<float> mean_;
  std::vector<float> shift_sum_;
  std::vector<float> shift_weights_;
  double mean_squared_ = 0;
  double sum_along_mean_ = 0;
  double balance_ = 0;  // The sum of dual * sign, which is zero at the optimum.
  double bias_ = 0;
  double bias_step_ = 0;
};

}  // namespace

SvmSolution solve_svm(std::span<const Sample* const> samples, float bias, float tolerance) {
  return Solver(samples, bias).solve(tolerance);
}

}  // namespace subcat::train
