#include <fmt/format.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "console/console.h"
#include "console/summaries.h"
#include "job/footage.h"
#include "output/output_guard.h"
#include "picture/image_file.h"
#include "subcat/dataset.h"
#include "subcat/error.h"
#include "subcat/evaluation.h"
#include "subcat/train.h"
#include "video/media_kind.h"
#include "video/reader.h"

namespace subcat::tool {
namespace {

struct TrainCommand {
  train::TrainingData data;
  std::string from;
  std::optional<train::Features> features;
  std::vector<const CLI::Option*> for_net, for_hog;
  train::TrainingOptions options;
  bool json = false;
  Path output;
};

void declare(CLI::App& app, TrainCommand& command) {
  train::TrainingOptions& o = command.options;
  app.add_option("dataset", command.data.datasets, kDatasetHelp)->default_str("");
  add_model_output(app, command.output);
  add_repeated(app, "--positives", command.data.positives, "A data set to use only the boxes of");
  add_repeated(app, "--negatives", command.data.negatives,
               "A data set, folder of pictures or video to use only the backgrounds of");
  app.add_option("--split", command.data.split, "The split to use; by default train");
  add_labels(app, o.labels);
  add_choice<train::Features>(app, "--features", command.features,
                              {{"net", train::Features::kNet}, {"hog", train::Features::kHog}},
                              "Fine-tune a pretrained network, the default, or use the HOG of the paper");
  const CLI::Option* effort = app.add_option("--effort", o.effort, "For net: multiplies the training time")
                                  ->check(CLI::Range(0.01, 1000.0));
  app.add_option("-k,--subcategories", o.subcategories, "K; 0 to choose by the number of boxes")
      ->check(CLI::Range(0, kMaxSubcategories));
  add_choice<train::Initialization>(
      app, "--init", o.initialization,
      {{"appearance", train::Initialization::kAppearance}, {"aspect", train::Initialization::kAspectRatio}},
      "How subcategories start; by default by appearance");
  app.add_flag_callback(
      "--no-calibration", [&o] { o.calibrate = false; }, "One sigmoid for all subcategories");
  auto* parts =
      app.add_option("--parts", o.parts, "Implies hog: deformable parts in place of the rigid fine template")
          ->check(CLI::Range(0, kMaxParts));
  command.for_hog = {
      parts,
      app.add_flag("--root-only", o.root_only, "Implies hog: neither a fine template nor parts")
          ->excludes(parts),
      app.add_option("--cells", o.cells,
                     "Implies hog: the most root cells that an object covers; fewer are faster")
          ->check(CLI::Range(9, 200)),
      app.add_option("-C,--cost", o.cost, "Implies hog: the SVM's C, for each negative window")
          ->check(CLI::Range(1e-6, 100.0))};
  app.add_option("--seed", o.seed, "The same seed gives the same file")->check(CLI::Range(0, INT_MAX));
  const auto set_memory = [&o](const std::string& text) { o.memory_bytes = parse_memory(text); };
  app.add_option_function<std::string>("--memory", set_memory, "The most memory to use, as 800MB or 4GB")
      ->default_str("2GB");
  CLI::Option* recipe =
      app.add_option("--recipe", o.recipe,
                     "For net: a YAML file of hyperparameters, such as learning rates and augmentation");
  app.add_option("--stage", o.stage, "Which stage of the recipe to run")
      ->check(CLI::Range(1, 1000))
      ->needs(recipe);
  command.for_net = {effort, recipe};
  app.add_flag("--json", command.json, "Print the figures as JSON");
  app.add_option("--from", command.from,
                 "Adapt this model to the --negatives; with a data set, start from its network");
}

using train::Dataset;

train::Features chosen_features(const TrainCommand& command) {
  const auto is_given = [](const CLI::Option* option) { return !option->empty(); };
  const auto hog = std::ranges::find_if(command.for_hog, is_given);
  const auto net = std::ranges::find_if(command.for_net, is_given);
  const train::Features features =
      command.features.value_or(hog == command.for_hog.end() ? train::Features::kNet : train::Features::kHog);
  if (features == train::Features::kNet && hog != command.for_hog.end())
    throw Error((*hog)->get_name() + " is for --features hog only");
  if (features == train::Features::kHog && net != command.for_net.end())
    throw Error((*net)->get_name() + " is for --features net only");
  if (features == train::Features::kHog && !command.from.empty())
    throw Error("--from with a data set is for --features net only");
  return features;
}

Dataset load_negatives(const Path& path, const train::Split& split, Footage& footage) {
  Dataset all;
  const bool folder = std::filesystem::is_directory(path);
  const Paths files = folder ? files_below(path) : Paths{path};
  bool any_video = false;
  bool any_picture = false;
  for (const Path& file : files) {
    const MediaKind kind = kind_of(file);
    any_picture |= kind == MediaKind::kPicture;
    if (kind != MediaKind::kVideo) continue;
    try {
      all.append(footage.add(file));
      any_video = true;
    } catch (const NoVideoError& error) {
      if (!folder) throw;
      all.problems.push_back({{}, fmt::format("{}; left out", error.what())});
    }
  }
  if (any_picture || !any_video) all.append(train::load_backgrounds(path, split));
  return all;
}

Dataset gather(const TrainCommand& command, const train::TrainingOptions& options, Footage& footage) {
  OutputGuard guard;
  for (const Paths& paths : {command.data.datasets, command.data.positives, command.data.negatives}) {
    for (const Path& path : paths) guard.reads_data(path);
  }
  guard.reads_model(command.from).reads(options.recipe).writes_document(command.output, OutputKind::kModel);
  train::TrainingData data = command.data;
  data.load_negatives = [&](const Path& path, const train::Split& split) {
    return load_negatives(path, split, footage);
  };
  Dataset all = train::load_training_data(data, options);
  guard.reads(all);
  return all;
}

int run_adaptation(const TrainCommand& command) {
  if (command.data.negatives.empty())
    throw Error("--from needs --negatives to adapt to, or a data set to learn");
  const auto model = load_model(command.from);
  Footage footage;
  Dataset backgrounds = gather(command, {}, footage);
  train::match_labels(*model, backgrounds);
  report_problems(backgrounds.problems, std::numeric_limits<size_t>::max());
  const Model adapted = train::adapt(*model, backgrounds, command.options.labels,
                                     command.options.memory_bytes, show_progress());
  publish_model(adapted, command.output);
  if (command.json) {
    print_line(train::summarize_training(adapted));
  } else {
    fmt::print("Adapted to {} pictures.\n", backgrounds.pictures.size());
    print_how_to_run("subcatdetect", command.output);
  }
  return 0;
}

int run(const TrainCommand& command) {
  if (command.data.datasets.empty() && command.data.positives.empty()) {
    if (command.from.empty()) throw Error("name a data set to train on");
    return run_adaptation(command);
  }
  train::TrainingOptions options = command.options;
  options.features = chosen_features(command);
  if (!command.from.empty()) options.base = command.from;
  Footage footage;
  const Dataset dataset = gather(command, options, footage);
  report_problems(dataset.problems, std::numeric_limits<size_t>::max());
  options.checkpoint_folder = command.output.string() + ".resume";
  const auto print_figures = [&](const Model& model) {
    command.json ? print_line(train::summarize_training(model)) : print_held_out(model);
    flush_output();
  };
  Model model;
  try {
    model = train::train_detector_on(dataset, options, show_progress());
  } catch (const train::UselessModel& useless) {
    print_figures(useless.model);
    throw Error(command.output, std::string("not written: ") + useless.what());
  }
  print_figures(model);
  publish_model(model, command.output);
  train::remove_checkpoints(options.checkpoint_folder);
  note_useless_labels(model);
  if (!command.json) print_how_to_run("subcatdetect", command.output);
  return 0;
}

}  // namespace

void add_train(CLI::App& app) { add_command<TrainCommand>(app, "train", "Train a detector", declare, run); }

}  // namespace subcat::tool
