#include <fmt/core.h>

#include "io/files.h"
#include "support/console.h"
#include "support/summaries.h"
#include "train/scene/scene_trainer.h"

namespace subcat::tool {
namespace {

void add_notes_on_size(train::SceneSet& set, int subcategories) {
  std::vector<int> counts(set.labels.size());
  for (const train::ScenePicture& picture : set.pictures) {
    for (const int label : picture.labels) ++counts[label];
  }
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] >= std::max(subcategories, 2)) continue;
    set.problems.push_back(
        {{},
         fmt::format("\"{}\" has only {} picture{}, so it gets no more subcategories than that",
                     set.labels[i], counts[i], counts[i] == 1 ? "" : "s")});
  }
}

}  // namespace

int run(const TrainSceneCommand& command) {
  require_writable(command.output);
  train::SceneSet set = train::load_scene_set(
      command.data.path, train::Split::for_training(command.data.split), command.data.groups);
  add_notes_on_size(set, command.options.subcategories);
  report_problems(set.problems, std::numeric_limits<size_t>::max());
  const train::SceneTraining result = train::train_scenes(set, command.options, show_progress());
  save_model(result.model, command.output);

  fmt::print("{} pictures, {} labels. Settings tried on held-out pictures; the first was used:\n",
             set.pictures.size(), set.labels.size());
  fmt::print("{:<11} {:>5} {:>8} {:>9} {:>8} {:>14}\n", "method", "K", "C", "shared C", "mean AP",
             "mean accuracy");
  for (const train::Trial& trial : result.trials) {
    const train::SceneRecipe& recipe = trial.recipe;
    fmt::print("{:<11} {:>5} {:>8.3g} {:>9.3g} {:>8.1f} {:>13.1f}%\n", train::name_of(recipe.method),
               recipe.from_fine_labels ? "fine" : std::to_string(recipe.subcategories), recipe.costs.own,
               recipe.method == train::SceneMethod::kSvm ? 0 : recipe.costs.shared,
               trial.mean_average_precision, trial.mean_accuracy);
  }
  print_how_to_run("subcatscene", command.output);
  return 0;
}

}  // namespace subcat::tool
