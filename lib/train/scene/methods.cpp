#include "train/scene/methods.h"

#include <map>
#include <set>

#include "eval/sigmoid_fit.h"
#include "scene/pooling.h"
#include "subcat/model.h"
#include "train/common/linear_algebra.h"

namespace subcat::train {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;
using Scores = Eigen::Ref<Eigen::VectorXf>;

constexpr int kLatentRounds = 2;

// For each point, the column of its subcategory in each of its labels.
using Assignment = std::vector<std::vector<int>>;

std::vector<int> cluster_label(const Examples& examples, const std::vector<Index>& members,
                               const SceneRecipe& recipe) {
  constexpr Index kClusterAxes = 48;  // The weak axes are mostly noise.
  if (recipe.from_fine_labels) {
    std::map<int, int> numbers;
    std::vector<int> clusters;
    clusters.reserve(members.size());
    for (const Index i : members) {
      clusters.push_back(
          numbers.emplace(examples.fine_labels[i], numbers.size() % kMaxSubcategories).first->second);
    }
    return clusters;
  }
  std::set<int> pictures;
  for (const Index i : members) pictures.insert(examples.pictures[i]);
  const Index axes = std::min(kClusterAxes, examples.points.rows() - 1);
  return k_means(examples.points(Eigen::seqN(0, axes), members),
                 std::min(recipe.subcategories, static_cast<int>(pictures.size())), recipe.seed);
}

// Each template starts as its cluster's offset from the label's mean, which picks the nearest centre.
Templates start(const Examples& examples, const SceneRecipe& recipe, Assignment& assignment) {
  constexpr float kSharpness = 10;
  Templates templates{MatrixXf(examples.points.rows(), 0), {0}, recipe.method == SceneMethod::kSoftmax};
  assignment.assign(examples.points.cols(), {});
  for (int label = 0; label < examples.label_count; ++label) {
    std::vector<Index> members;
    for (Index i = 0; i < examples.points.cols(); ++i) {
      if (examples.has_label(i, label)) members.push_back(i);
    }
    const std::vector<int> clusters = cluster_label(examples, members, recipe);
    const int count = clusters.empty() ? 1 : 1 + *std::max_element(clusters.begin(), clusters.end());
    MatrixXf centres = MatrixXf::Zero(examples.points.rows(), count);
    Eigen::VectorXf sizes = Eigen::VectorXf::Zero(count);
    for (size_t i = 0; i < members.size(); ++i) {
      centres.col(clusters[i]) += examples.points.col(members[i]);
      ++sizes[clusters[i]];
      assignment[members[i]].push_back(templates.first.back() + clusters[i]);
    }
    const Eigen::VectorXf mean = centres.rowwise().sum() / std::max(sizes.sum(), 1.F);
    centres = (centres * sizes.cwiseMax(1).cwiseInverse().asDiagonal()).colwise() - mean;
    centres.bottomRows(1) =
        -(mean.transpose() * centres + centres.colwise().squaredNorm() / 2) / kBiasFeature;
    templates.first.push_back(templates.first.back() + count);
    templates.weights.conservativeResize(Eigen::NoChange, templates.first.back());
    templates.weights.rightCols(count) = kSharpness * centres;
  }
  return templates;
}

int best_of(const Eigen::Ref<const Eigen::VectorXf>& scores, const std::vector<int>& first, int label) {
  return static_cast<int>(std::max_element(scores.data() + first[label], scores.data() + first[label + 1]) -
                          scores.data());
}

Assignment reassign(const Examples& examples, const Templates& templates) {
  const MatrixXf scores = product(templates.weights.transpose(), examples.points);
  Assignment assignment(scores.cols());
  for (Index i = 0; i < scores.cols(); ++i) {
    for (const int label : examples.labels[i])
      assignment[i].push_back(best_of(scores.col(i), templates.first, label));
  }
  return assignment;
}

// A share of the loss asks for each point's first subcategory. Without it, subcategories that the labels do
// not need fade away, and with them their names.
void fit_softmax(const Examples& examples, const Assignment& first, float loyalty, const Costs& costs,
                 Templates& templates) {
  const Loss loss = [&](Index point, Scores scores) {
    constexpr float kNegligible = -40;  // Keeps the gradients clear of slow subnormal numbers.
    scores = (scores.array() - scores.maxCoeff()).max(kNegligible).exp();
    scores /= scores.sum();
    const float weight = 1.F / static_cast<float>(examples.labels[point].size());
    float sum = 0;
    auto column = first[point].begin();
    for (const int label : examples.labels[point]) {
      auto own = scores.segment(templates.first[label], templates.count(label));
      const float probability = own.sum();
      sum -= weight * std::lerp(std::log(probability), std::log(scores[*column]), loyalty);
      own *= 1 - (1 - loyalty) * weight / probability;
      scores[*column++] -= loyalty * weight;
    }
    return sum;
  };
  templates.weights = minimize_smooth(Risk(examples.points, templates.first, costs, loss), templates.weights);
}

// Squared hinge. A subcategory has few members against all other labels, so they weigh more.
void fit_separate(const Examples& examples, const Assignment& assignment, const Costs& costs,
                  Templates& templates) {
  const float member_weight = std::sqrt(static_cast<float>(templates.first.back()));
  const Loss loss = [&](Index point, Scores scores) {
    Eigen::VectorXf slack = (scores.array() + 1).max(0);
    for (const int label : examples.labels[point])
      slack.segment(templates.first[label], templates.count(label)).setZero();
    float sum = slack.squaredNorm() / 2;
    for (const int column : assignment[point]) {
      const float shortfall = std::max(1 - scores[column], 0.F);
      sum += member_weight * shortfall * shortfall / 2;
      slack[column] = -member_weight * shortfall;
    }
    scores = slack;
    return sum;
  };
  templates.weights =
      minimize_smooth(Risk(examples.points, templates.first, {0, costs.own}, loss), templates.weights);
}

std::vector<Sigmoid> fit_sigmoids(const Examples& unseen, const Templates& templates) {
  constexpr double kShrinkage = 1;
  const MatrixXf scores = product(templates.weights.transpose(), unseen.points);
  const Assignment assignment = reassign(unseen, templates);
  std::vector<std::vector<ScoredTarget>> points(scores.rows());
  std::vector<ScoredTarget> all;
  for (int label = 0; label < templates.labels(); ++label) {
    for (int column = templates.first[label]; column < templates.first[label + 1]; ++column) {
      for (Index i = 0; i < scores.cols(); ++i) {
        const bool member = std::count(assignment[i].begin(), assignment[i].end(), column) > 0;
        if (member || !unseen.has_label(i, label))
          points[column].push_back({scores(column, i), member ? 1.F : 0.F});
      }
      all.insert(all.end(), points[column].begin(), points[column].end());
    }
  }
  const Sigmoid shared = fit_sigmoid(all, {-3, 0}, kShrinkage);
  std::vector<Sigmoid> sigmoids;
  sigmoids.reserve(points.size());
  for (const auto& own : points) sigmoids.push_back(fit_sigmoid(own, shared, kShrinkage));
  return sigmoids;
}

Templates fit_paper_recipe(const Examples& examples, const SceneRecipe& recipe) {
  constexpr int kOneIn = 4;  // Pictures held back for the sigmoids, until the last round.
  const Examples seen = examples.where([](int picture) { return picture % kOneIn != kOneIn - 1; });
  Assignment assignment;
  Templates templates = start(seen, recipe, assignment);
  fit_separate(seen, assignment, recipe.costs, templates);
  if (templates.first.back() > templates.labels())
    fit_separate(seen, reassign(seen, templates), recipe.costs, templates);
  const auto sigmoids =
      fit_sigmoids(examples.where([](int picture) { return picture % kOneIn == kOneIn - 1; }), templates);
  fit_separate(examples, reassign(examples, templates), recipe.costs, templates);
  for (Index k = 0; k < templates.weights.cols(); ++k) {
    templates.weights.col(k) *= -sigmoids[k].a;
    templates.weights(templates.weights.rows() - 1, k) -= sigmoids[k].b / kBiasFeature;
  }
  return templates;
}

}  // namespace

Loss structural_loss(const Examples& examples, const std::vector<int>& first, std::vector<int> truth) {
  return [&examples, first, right = std::move(truth)](Index point, Scores scores) {
    int rival = right[point];
    float worst = 0;
    for (int label = 0; label < examples.label_count; ++label) {
      const int column = best_of(scores, first, label);
      const float violation = 1 + scores[column] - scores[right[point]];
      if (violation > worst && !examples.has_label(point, label))
        std::tie(worst, rival) = std::pair(violation, column);
    }
    scores.setZero();
    scores[rival] += 1;
    scores[right[point]] -= 1;
    return worst;
  };
}

Templates fit_templates(const Examples& examples, const SceneRecipe& recipe) {
  if (recipe.method == SceneMethod::kSvm) return fit_paper_recipe(examples, recipe);
  Assignment assignment;
  Templates templates = start(examples, recipe, assignment);
  if (recipe.method == SceneMethod::kSoftmax) {
    fit_softmax(examples, assignment, recipe.from_fine_labels ? 0.5F : 0.05F, recipe.costs, templates);
    return templates;
  }
  for (int round = 0; round < (templates.first.back() > templates.labels() ? kLatentRounds : 1); ++round) {
    if (round > 0) assignment = reassign(examples, templates);
    std::vector<int> truth;
    // Copies of a picture with several labels take turns.
    for (const std::vector<int>& columns : assignment)
      truth.push_back(columns[truth.size() % columns.size()]);
    const Risk risk(examples.points, templates.first, recipe.costs,
                    structural_loss(examples, templates.first, truth));
    templates.weights = minimize_with_oca(risk, templates.weights);
  }
  return templates;
}

}  // namespace subcat::train
