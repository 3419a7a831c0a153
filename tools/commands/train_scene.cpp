#include <fmt/core.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "console/console.h"
#include "console/summaries.h"
#include "job/footage.h"
#include "output/output_guard.h"
#include "subcat/scene_training.h"

namespace subcat::tool {
namespace {

struct TrainSceneCommand {
  DataArguments data;
  train::SceneTrainingOptions options;
  Path output;
};

void declare(CLI::App& app, TrainSceneCommand& command) {
  train::SceneTrainingOptions& o = command.options;
  add_data(app, command.data, "FOLDER/<label>/[<fine label>/]picture or clip", true)->required();
  add_model_output(app, command.output);
  app.add_option("-k,--subcategories", o.subcategories, "K; 0 to choose by validation")
      ->check(CLI::Range(0, kMaxSubcategories));
  using Kind = train::SceneFeatureKind;
  add_choice<Kind>(app, "--features", o.features,
                   {{"net", Kind::kNet}, {"gist+hog", Kind::kGistAndHog}, {"gist", Kind::kGist}},
                   "By default net, the only one that sees colour");
  app.add_option("--region", o.region,
                 "Learn only this part, as X1,Y1,X2,Y2 in pixels or as 50%; the model remembers it");
  app.add_option("--from", o.base, "Use the network of this detector model");
  app.add_option("--blocks", o.gist_blocks, "GIST's grid is this many blocks a side")
      ->check(CLI::Range(1, 16));
  add_choice<train::SceneMethod>(app, "--method", o.method,
                                 {{"softmax", train::SceneMethod::kSoftmax},
                                  {"svm", train::SceneMethod::kSvm},
                                  {"structural", train::SceneMethod::kStructural}},
                                 "By default chosen by validation");
  add_choice<bool>(app, "--init", o.from_fine_labels, {{"appearance", false}, {"fine-labels", true}},
                   "How subcategories start; by default by appearance");
  app.add_option("-C,--cost", o.cost, "C; 0 to choose by validation")->check(CLI::Range(0.0, 1e4));
  app.add_option("--seed", o.seed, "The same seed gives the same file")->check(CLI::Range(0, kMost));
}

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

int run(const TrainSceneCommand& command) {
  parse_areas(command.options.region);
  OutputGuard()
      .reads_model(command.options.base)
      .reads_data(command.data.path)
      .reads(command.data.groups)
      .writes_document(command.output, OutputKind::kModel);
  Footage footage;
  train::SceneSet set =
      train::load_scene_set(command.data.path, train::Split::for_training(command.data.split),
                            command.data.groups, footage.clip_reader());
  add_notes_on_size(set, command.options.subcategories);
  report_problems(set.problems, std::numeric_limits<size_t>::max());
  const train::SceneTraining result = train::train_scenes_on(set, command.options, show_progress());
  publish_model(result.model, command.output);
  if (result.trials[0].pictures == 0 || result.flattered) {
    fmt::print(
        "Nothing could be held out, so the model is not measured: that takes two unlike clips or pictures of "
        "each label.\n");
    print_how_to_run("subcatscene", command.output);
    return 0;
  }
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

}  // namespace

void add_train_scene(CLI::App& app) {
  add_command<TrainSceneCommand>(app, "train-scene", "Train a scene classifier", declare, run);
}

}  // namespace subcat::tool
