#include "train/scene/selection.h"

#include <map>
#include <numeric>
#include <set>

#include "scene/pooling.h"
#include "train/common/random.h"
#include "train/common/statistics.h"
#include "train/scene/scene_evaluation.h"

namespace subcat::train {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;

constexpr int kFolds = 5;
constexpr int kEnoughHeldOut = 1500;  // Pictures. Larger sets validate on fewer folds.
constexpr float kCostStep = 3;
constexpr int kMostSteps = 5;

int usual_subcategories(int pictures_per_label) { return std::clamp(pictures_per_label / 30, 2, 10); }

MatrixXf to_confidences(const MatrixXf& scores, float sharpness) {
  MatrixXf confidences(scores.rows(), scores.cols());
  for (Index i = 0; i < scores.cols(); ++i) confidences.col(i) = softmax(scores.col(i) * sharpness);
  return confidences;
}

// By likelihood. The penalty decides when every picture is right, which any sharpness would fit.
float fit_sharpness(const MatrixXf& scores, const std::vector<std::vector<int>>& truth) {
  std::pair<double, float> best{std::numeric_limits<double>::infinity(), 1};
  for (int step = -8; step <= 16; ++step) {
    const float sharpness = std::exp2(static_cast<float>(step) / 4);
    const MatrixXf confidences = to_confidences(scores, sharpness);
    double loss = std::abs(step) * 0.1;
    for (Index i = 0; i < scores.cols(); ++i) loss -= std::log(confidences(truth[i], i).mean() + 1e-9);
    best = std::min(best, {loss, sharpness});
  }
  return best.second;
}

class Search {
 public:
  Search(const Examples& examples, const SceneTrainingOptions& options, const TrialCallback& after_trial)
      : options_(options), after_trial_(after_trial) {
    // Each label's pictures are dealt out in turn; one that is its label's only picture always trains.
    std::map<int, std::vector<int>> by_label;
    std::set<int> listed;
    for (Index i = 0; i < examples.points.cols(); ++i) {
      if (listed.insert(examples.pictures[i]).second)
        by_label[examples.labels[i][0]].push_back(examples.pictures[i]);
    }
    std::map<int, int> fold_of;
    Random random{options.seed};
    for (auto& [label, pictures] : by_label) {
      std::shuffle(pictures.begin(), pictures.end(), random);
      for (const int picture : pictures)
        fold_of.emplace(picture, pictures.size() > 1 ? static_cast<int>(fold_of.size()) % kFolds : -1);
    }
    pictures_per_label_ = static_cast<int>(fold_of.size()) / examples.label_count;
    const int folds = std::clamp(kEnoughHeldOut * kFolds / static_cast<int>(fold_of.size()), 1, kFolds);
    for (int fold = 0; fold < folds; ++fold) {
      Examples unseen = examples.where([&](int picture) { return fold_of[picture] == fold; });
      if (unseen.pictures.empty()) continue;
      held_pictures_ +=
          static_cast<int>(std::ranges::count(fold_of, fold, &std::pair<const int, int>::second));
      splits_.emplace_back(examples.where([&](int picture) { return fold_of[picture] != fold; }),
                           std::move(unseen));
    }
  }

  std::vector<Trial> run() {
    const SceneMethod method = options_.method.value_or(SceneMethod::kSoftmax);
    const bool fixed = options_.subcategories > 1 || options_.from_fine_labels;
    const float start = options_.cost > 0 ? options_.cost : (method == SceneMethod::kSoftmax ? 3.F : 0.3F);
    const Trial single = climb(SceneRecipe{method, 1, false, {0, start}, options_.seed}, &Costs::own);
    if (!options_.method && !fixed)
      climb(SceneRecipe{SceneMethod::kSvm,
                        1,
                        false,
                        {0, options_.cost > 0 ? start : single.recipe.costs.own / 10},
                        options_.seed},
            &Costs::own);
    if (fixed) trials_.clear();

    const int usual = usual_subcategories(pictures_per_label_);
    if (options_.subcategories != 1 || options_.from_fine_labels) {
      const float cost = single.recipe.costs.own;
      Trial mixed = climb(SceneRecipe{method,
                                      options_.subcategories > 0 ? options_.subcategories : usual,
                                      options_.from_fine_labels,
                                      {cost, cost},
                                      options_.seed},
                          &Costs::own);
      if (mixed.mean_average_precision > single.mean_average_precision && method != SceneMethod::kSvm) {
        mixed = climb(mixed, &Costs::shared);
        mixed.recipe.subcategories *= 3;
        if (!fixed && mixed.recipe.subcategories * 10 <= pictures_per_label_) attempt(mixed.recipe);
      }
    }
    std::stable_sort(trials_.begin(), trials_.end(), [](const Trial& a, const Trial& b) {
      return a.mean_average_precision > b.mean_average_precision;
    });
    return trials_;
  }

 private:
  Trial attempt(const SceneRecipe& recipe) {
    Trial trial{recipe};
    MatrixXf scores;
    std::vector<std::vector<int>> truth;
    for (const auto& [seen, unseen] : splits_) {
      const MatrixXf more = fit_templates(seen, recipe).label_scores(unseen.points);
      scores.conservativeResize(more.rows(), scores.cols() + more.cols());
      scores.rightCols(more.cols()) = more;
      truth.insert(truth.end(), unseen.labels.begin(), unseen.labels.end());
    }
    if (!truth.empty()) {
      trial.sharpness = fit_sharpness(scores, truth);
      const MatrixXf confidences = to_confidences(scores, trial.sharpness);
      const SceneEvaluation evaluation = evaluate_scenes(confidences, truth);
      trial.mean_average_precision = evaluation.mean_average_precision();
      trial.mean_accuracy = evaluation.mean_accuracy();
      trial.pictures = held_pictures_;
      // Unsure means less sure than of nearly all real scenes, and not half way from chance to certainty.
      const Eigen::VectorXf best = confidences.colwise().maxCoeff();
      trial.threshold = std::min(quantile(std::vector(best.begin(), best.end()), 0.02),
                                 (1 + 1.F / static_cast<float>(scores.rows())) / 2);
    }
    after_trial_(recipe.subcategories);
    return trials_.emplace_back(trial);
  }

  Trial climb(const SceneRecipe& recipe, float Costs::*cost) { return climb(attempt(recipe), cost); }

  // Moves one cost up or else down for as long as that helps.
  Trial climb(Trial best, float Costs::*cost) {
    constexpr double kWorthAStep = 0.05;
    for (const float factor : {kCostStep, 1 / kCostStep}) {
      int steps = 0;
      for (; steps < kMostSteps && options_.cost <= 0; ++steps) {
        SceneRecipe recipe = best.recipe;
        recipe.costs.*cost *= factor;
        const Trial trial = attempt(recipe);
        if (trial.mean_average_precision < best.mean_average_precision + kWorthAStep) break;
        best = trial;
      }
      if (steps > 0) break;
    }
    return best;
  }

  const SceneTrainingOptions& options_;
  const TrialCallback& after_trial_;
  int pictures_per_label_ = 0;
  int held_pictures_ = 0;
  std::vector<std::pair<Examples, Examples>> splits_;  // Seen and unseen.
  std::vector<Trial> trials_;
};

}  // namespace

int usual_effort(int pictures_per_label) { return 8 + 9 * usual_subcategories(pictures_per_label); }

std::vector<Trial> search_recipes(const Examples& examples, const SceneTrainingOptions& options,
                                  const TrialCallback& after_trial) {
  return Search(examples, options, after_trial).run();
}

}  // namespace subcat::train
