#include <fmt/format.h>

#include "io/text.h"
#include "subcat/train.h"
#include "train/hog/trainer.h"
#include "train/net/trainer.h"

namespace subcat::train {
namespace {

std::vector<std::string> described(const std::vector<Problem>& problems) {
  std::vector<std::string> texts;
  texts.reserve(problems.size());
  for (const Problem& problem : problems) texts.push_back(problem.describe());
  return texts;
}

std::vector<std::string> choose_labels(const Dataset& dataset, const std::vector<std::string>& asked) {
  std::vector<std::string> present;
  for (const auto& entry : dataset.label_counts()) present.push_back(entry.first);
  if (present.empty()) throw Error("the data has no boxes to learn from");
  if (asked.empty()) return present;
  std::vector<std::string> chosen;
  for (const std::string& label : asked) {
    const auto match = std::find_if(present.begin(), present.end(),
                                    [&](const std::string& name) { return folded(name) == folded(label); });
    if (match == present.end()) {
      throw Error(
          fmt::format("the data has no boxes labelled \"{}\"; it has: {}", label, fmt::join(present, ", ")));
    }
    if (std::count(chosen.begin(), chosen.end(), *match) == 0) chosen.push_back(*match);
  }
  return chosen;
}

void note_dropped_labels(Dataset& dataset, const TrainingOptions& options) {
  if (options.features != Features::kNet || options.base == TrainingOptions().base) return;
  std::vector<std::string> dropped = load_model(options.base)->labels();
  for (const std::string& kept : choose_labels(dataset, options.labels))
    std::erase_if(dropped, [&](const std::string& label) { return folded(label) == folded(kept); });
  if (!dropped.empty())
    dataset.problems.push_back(
        {{options.base},
         fmt::format("the new model will not find these labels of it, as it learns only the data's: {}",
                     fmt::join(dropped, ", "))});
}

Model train_any(const Dataset& dataset, const TrainingOptions& options, const ProgressCallback& callback) {
  if (options.features == Features::kHog)
    return train_on_hog(dataset, choose_labels(dataset, options.labels), options, callback);
  const auto changed = [&](const Recipe& usual) {
    return options.recipe.empty() ? usual : read_recipe(options.recipe, options.stage, usual);
  };
  // A recipe with layers of its own has the same defaults in every stage.
  const bool has_layers = !options.recipe.empty() && !read_recipe(options.recipe, 1).layers.empty();
  const Recipe recipe = changed(
      has_layers ? Recipe()
                 : default_recipe_for(net::as_network(load_model(options.base)->mixtures[0].backend)));
  if (recipe.single_label.empty())
    return train_on_network(dataset, choose_labels(dataset, options.labels), options, recipe, callback);
  Dataset relabelled = dataset;
  for (Picture& picture : relabelled.pictures) {
    for (Object& object : picture.objects) object.label = recipe.single_label;
  }
  return train_on_network(relabelled, {recipe.single_label}, options, recipe, callback);
}

}  // namespace

UselessModel::UselessModel(Model trained)
    : Error(fmt::format("the model finds nothing of {} in pictures that it was not trained on. Check the "
                        "boxes, or add more pictures",
                        fmt::join(trained.labels(), ", "))),
      model(std::move(trained)) {}

Dataset load_training_data(const TrainingData& data, const TrainingOptions& options) {
  const Split split = Split::for_training(data.split);
  Dataset all;
  for (const auto& path : data.datasets) all.append(load_dataset(path, split));
  for (const auto& path : data.positives) {
    Dataset boxes = load_dataset(path, split);
    for (Picture& picture : boxes.pictures) picture.use = Use::kBoxes;
    all.append(std::move(boxes));
  }
  for (const auto& path : data.negatives) all.append(data.load_negatives(path, split));
  unify_labels(all);
  note_dropped_labels(all, options);
  return all;
}

Model train_detector_on(const Dataset& dataset, const TrainingOptions& options,
                        const ProgressCallback& callback) {
  Model model = train_any(dataset, options, callback);
  if (std::ranges::any_of(model.mixtures, std::not_fn(finds_nothing))) return model;
  remove_checkpoints(options.checkpoint_folder);
  throw UselessModel(std::move(model));
}

Result<Model> train_detector(const Data& data, const TrainingOptions& options,
                             const ProgressCallback& callback) {
  const Dataset dataset = load_training_data({.datasets = {data.path}, .split = data.split}, options);
  return {train_detector_on(dataset, options, callback), described(dataset.problems)};
}

Result<std::vector<LabelScore>> evaluate_detector(const std::shared_ptr<const Model>& model, const Data& data,
                                                  const ProgressCallback& callback) {
  Dataset dataset = load_dataset(data.path, Split::for_testing(data.split));
  match_labels(*model, dataset);
  std::vector<LabelScore> scores;
  for (const LabelEvaluation& result : evaluate(model, dataset, {}, callback))
    scores.push_back(result.score());
  return {scores, described(dataset.problems)};
}

Result<SceneModel> train_scenes(const Data& data, const ProgressCallback& callback) {
  const SceneSet set = load_scene_set(data.path, Split::for_training(data.split));
  return {train_scenes_on(set, {}, callback).model, described(set.problems)};
}

}  // namespace subcat::train
