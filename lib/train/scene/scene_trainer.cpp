#include "subcat/scene_training.h"

#include <fmt/core.h>

#include "dataset/groups.h"
#include "io/bounded_json.h"
#include "io/text.h"
#include "picture/likeness.h"
#include "subcat/detection.h"
#include "subcat/filter.h"
#include "subcat/model.h"
#include "train/common/linear_algebra.h"
#include "train/scene/embedding.h"
#include "train/scene/selection.h"

namespace subcat::train {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;

// Only within a label, as a fixed camera's labels all look alike. A label that is one clip is never held out.
Groups group_scenes(const SceneSet& set) {
  std::map<int, std::vector<size_t>> by_label;
  for (size_t i = 0; i < set.pictures.size(); ++i) by_label[set.pictures[i].labels[0]].push_back(i);
  Groups all{std::vector<size_t>(set.pictures.size())};
  for (const auto& [label, members] : by_label) {
    std::vector<Picture> pictures;
    for (const size_t i : members) {
      const ScenePicture& scene = set.pictures[i];
      pictures.push_back({.path = scene.path,
                          .width = scene.side,
                          .objects = std::vector<Object>(1),
                          .likeness = scene.likeness,
                          .clip = scene.take < 0 ? "" : std::to_string(scene.take)});
    }
    const Groups own = group_alike(pictures);
    for (size_t i = 0; i < members.size(); ++i) {
      const int take = set.pictures[members[i]].take;
      all.of[members[i]] = own.flattering && take >= 0 ? set.pictures.size() + take : members[own.of[i]];
    }
    all.flattering |= own.flattering && std::ranges::count(all.of, all.of[members[0]]) < std::ssize(members);
  }
  return all;
}

Examples make_examples(const SceneSet& set, const Groups& groups, MatrixXf points) {
  Examples examples{std::move(points)};
  examples.points.conservativeResize(examples.points.rows() + 1, Eigen::NoChange);
  examples.points.bottomRows(1).fill(kBiasFeature);
  examples.label_count = static_cast<int>(set.labels.size());
  std::map<std::string, int> fine_numbers;
  for (int i = 0; i < examples.points.cols(); ++i) {
    const ScenePicture& picture = set.pictures[i / Embedding::kCopies];
    examples.labels.push_back(picture.labels);
    examples.fine_labels.push_back(
        fine_numbers.emplace(picture.fine_label, fine_numbers.size()).first->second);
    examples.pictures.push_back(static_cast<int>(groups.of[i / Embedding::kCopies]));
  }
  return examples;
}

// For each template, how many of its members carry each fine label.
std::vector<std::map<std::string, int>> count_members(const SceneSet& set, const Examples& examples,
                                                      const Templates& templates) {
  const MatrixXf scores = product(templates.weights.transpose(), examples.points);
  std::vector<std::map<std::string, int>> members(scores.rows());
  for (Index i = 0; i < scores.cols(); i += Embedding::kCopies) {
    for (const int label : examples.labels[i]) {
      Index best = 0;
      scores.col(i).segment(templates.first[label], templates.count(label)).maxCoeff(&best);
      ++members[templates.first[label] + best][set.pictures[i / Embedding::kCopies].fine_label];
    }
  }
  return members;
}

// Undoes the embedding, so that a template applies to the descriptor itself.
SceneSubcategory unfold(const Embedding& embedding, const Eigen::VectorXf& weights,
                        const std::map<std::string, int>& members) {
  const Eigen::VectorXf real = embedding.axes * weights.head(embedding.axes.cols());
  Filter bytes = Filter::quantize(1, 1, {real.data(), static_cast<size_t>(real.size())});
  const std::vector<float> rounded = bytes.dequantize();
  const float at_mean = Eigen::Map<const Eigen::VectorXf>(rounded.data(), real.size()).dot(embedding.mean);
  SceneSubcategory subcategory{
      {}, std::move(bytes.weights), bytes.scale, kBiasFeature * weights(Eigen::last) - at_mean};
  int most = 0;
  for (const auto& [name, count] : members) {
    subcategory.examples += count;
    if (count > most) std::tie(most, subcategory.name) = std::pair(count, name);
  }
  return subcategory;
}

void require_trainable(const SceneSet& set, const SceneTrainingOptions& options) {
  if (set.labels.size() < 2) {
    throw Error(fmt::format(
        "there is only one label, \"{}\"; telling scenes apart needs a folder for each of at least two",
        set.labels.front()));
  }
  if (std::ssize(set.labels) > kMaxLabels)
    throw Error(fmt::format("there are more than {} labels", kMaxLabels));
  if (options.from_fine_labels &&
      std::all_of(set.pictures.begin(), set.pictures.end(),
                  [](const ScenePicture& picture) { return picture.fine_label.empty(); })) {
    throw Error("there are no fine labels: use nested folders, or a table of groups");
  }
}

// The best of several trials is lucky, so it must clear chance by a margin that shrinks with the pictures.
void require_better_than_chance(const Trial& best, int labels) {
  constexpr double kDeviations = 1.7;
  constexpr double kClearlyLearned = 95;
  if (best.pictures == 0) return;
  const double chance = 1.0 / labels;
  const double needed = 100 * (chance + kDeviations * std::sqrt(chance * (1 - chance) / best.pictures));
  if (best.mean_accuracy > std::min(needed, kClearlyLearned)) return;
  throw Error(fmt::format(
      "the model is no better than chance: {:.0f}% right on what was held out, where guessing gives {:.0f}%, "
      "so it "
      "was not written. Add pictures or clips, or give --region if only a part of the frame matters",
      best.mean_accuracy, 100 * chance));
}

}  // namespace

const char* name_of(SceneMethod method) {
  if (method == SceneMethod::kSoftmax) return "softmax";
  return method == SceneMethod::kSvm ? "svm" : "structural";
}

SceneTraining train_scenes_on(const SceneSet& set, const SceneTrainingOptions& options,
                              const ProgressCallback& callback) {
  require_trainable(set, options);
  const auto pictures = static_cast<double>(set.pictures.size());
  const double fit_work = pictures / 80;
  int planned = usual_effort(static_cast<int>(set.pictures.size() / set.labels.size()));
  const double final_work = planned * fit_work / 4;
  Progress progress(pictures + planned * fit_work + final_work, callback);
  progress.begin("describing pictures");
  Embedding embedding = embed(set, options, progress);
  const Groups groups = group_scenes(set);
  const Examples examples = make_examples(set, groups, std::move(embedding.points));

  progress.begin("choosing settings");
  const auto after_trial = [&](int effort) {
    progress.extend(std::max(effort - planned, 0) * fit_work);
    planned = std::max(planned - effort, 0);
    progress.advance(effort * fit_work);
  };
  SceneTraining result{{embedding.features}, search_recipes(examples, options, after_trial)};
  progress.skip(planned * fit_work);
  result.flattered = groups.flattering;
  const Trial& best = result.trials.front();
  require_better_than_chance(best, static_cast<int>(set.labels.size()));
  progress.begin("training");
  const Templates templates = fit_templates(examples, best.recipe);
  const auto members = count_members(set, examples, templates);

  SceneModel& model = result.model;
  for (int l = 0; l < templates.labels(); ++l) {
    SceneLabel& label = model.labels.emplace_back(SceneLabel{set.labels[l]});
    for (int k = templates.first[l]; k < templates.first[l + 1]; ++k) {
      label.subcategories.push_back(unfold(embedding, templates.weights.col(k), members[k]));
    }
    // One template for many fine labels is not any one of them.
    if (templates.count(l) == 1 && members[templates.first[l]].size() > 1)
      label.subcategories[0].name.clear();
  }
  model.sums_subcategories = templates.sums;
  model.sharpness = best.sharpness;
  model.threshold = best.threshold;
  model.usual_gist.assign(embedding.mean.data(), embedding.mean.data() + model.features.gist_length());
  model.usual_radius = embedding.gist_radius;
  nlohmann::json record = {{"pictures", set.pictures.size()},
                           {"method", name_of(best.recipe.method)},
                           {"init", best.recipe.from_fine_labels ? "fine-labels" : "appearance"},
                           {"cost", std::round(1e4 * best.recipe.costs.own) / 1e4},
                           {"shared_cost", std::round(1e4 * best.recipe.costs.shared) / 1e4},
                           {"held_out_mean_ap", std::round(100 * best.mean_average_precision) / 100},
                           {"held_out_mean_accuracy", std::round(100 * best.mean_accuracy) / 100},
                           {"seed", options.seed}};
  if (result.flattered) {
    record.erase("held_out_mean_ap");
    record.erase("held_out_mean_accuracy");
  }
  model.training = with_trained_pictures(record.dump(), likenesses_of(set.pictures));
  model.region = options.region;
  progress.advance(final_work);
  return result;
}

}  // namespace subcat::train
