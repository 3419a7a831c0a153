#include <fmt/format.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "subcat/error.h"
#include "support/console.h"
#include "support/footage.h"
#include "support/media_kind.h"
#include "support/output_guard.h"
#include "support/summaries.h"
#include "support/video/reader.h"
#include "train/data/image_file.h"
#include "train/data/verification.h"
#include "train/detect/adaptation.h"
#include "train/detect/checkpoints.h"
#include "train/detect/evaluation.h"
#include "train/detect/trainer.h"
#include "train/detect/training_record.h"

namespace subcat::tool {
namespace {

struct TrainCommand {
  Paths datasets;
  Paths positives;
  Paths negatives;
  std::string split;
  std::string from;
  std::optional<train::Features> features;
  const CLI::Option* for_net = nullptr;
  std::vector<const CLI::Option*> for_hog;
  train::TrainingOptions options;
  bool json = false;
  Path output;
};

void declare(CLI::App& app, TrainCommand& command) {
  train::TrainingOptions& o = command.options;
  app.add_option("dataset", command.datasets, kDatasetHelp)->default_str("");
  add_model_output(app, command.output);
  add_repeated(app, "--positives", command.positives, "A data set to use only the boxes of");
  add_repeated(app, "--negatives", command.negatives,
               "A data set, folder of pictures or video to use only the backgrounds of");
  app.add_option("--split", command.split, "The split to use; by default train");
  add_labels(app, o.labels);
  add_choice<train::Features>(app, "--features", command.features,
                              {{"net", train::Features::kNet}, {"hog", train::Features::kHog}},
                              "A small learned network, the default, or the HOG of the paper");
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
  command.for_net = effort;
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
  app.add_flag("--json", command.json, "Print the figures as JSON");
  app.add_option("--from", command.from,
                 "Adapt this model to the --negatives; with a data set, start from its network");
}

using train::Dataset;

train::Features chosen_features(const TrainCommand& command) {
  const auto hog =
      std::ranges::find_if(command.for_hog, [](const CLI::Option* option) { return !option->empty(); });
  const train::Features features =
      command.features.value_or(hog == command.for_hog.end() ? train::Features::kNet : train::Features::kHog);
  if (features == train::Features::kNet && hog != command.for_hog.end())
    throw Error((*hog)->get_name() + " is for --features hog only");
  if (features == train::Features::kHog && !command.for_net->empty())
    throw Error(command.for_net->get_name() + " is for --features net only");
  if (features == train::Features::kHog && !command.from.empty())
    throw Error("--from with a data set is for --features net only");
  return features;
}

void add_negatives(Dataset& all, const Path& path, const train::Split& split, Footage& footage) {
  const bool folder = std::filesystem::is_directory(path);
  const Paths files = folder ? train::files_below(path) : Paths{path};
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
}

Dataset gather(const TrainCommand& command, Footage& footage) {
  const train::Split split = train::Split::for_training(command.split);
  OutputGuard guard;
  for (const Paths& paths : {command.datasets, command.positives, command.negatives}) {
    for (const Path& path : paths) guard.reads_data(path);
  }
  guard.reads_model(command.from).writes_document(command.output, OutputKind::kModel);
  Dataset all;
  for (const Path& path : command.datasets) all.append(train::load_dataset(path, split));
  for (const Path& path : command.positives) {
    Dataset boxes = train::load_dataset(path, split);
    for (train::Picture& picture : boxes.pictures) picture.use = train::Use::kBoxes;
    all.append(std::move(boxes));
  }
  for (const Path& path : command.negatives) add_negatives(all, path, split, footage);
  guard.reads(all);
  train::unify_labels(all);
  return all;
}

int run_adaptation(const TrainCommand& command) {
  if (command.negatives.empty()) throw Error("--from needs --negatives to adapt to, or a data set to learn");
  const auto model = load_model(command.from);
  Footage footage;
  Dataset backgrounds = gather(command, footage);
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
  if (command.datasets.empty() && command.positives.empty()) {
    if (command.from.empty()) throw Error("name a data set to train on");
    return run_adaptation(command);
  }
  train::TrainingOptions options = command.options;
  options.features = chosen_features(command);
  if (!command.from.empty()) options.base = command.from;
  Footage footage;
  Dataset dataset = gather(command, footage);
  train::note_dropped_labels(dataset, options);
  report_problems(dataset.problems, std::numeric_limits<size_t>::max());
  options.checkpoint_folder = command.output.string() + ".resume";
  const Model model = train::train_detector(dataset, options, show_progress());
  command.json ? print_line(train::summarize_training(model)) : print_held_out(model);

  std::vector<std::string> useless;
  for (const Mixture& mixture : model.mixtures) {
    if (train::finds_nothing(mixture)) useless.push_back(mixture.label);
  }
  const bool all_useless = useless.size() == model.mixtures.size();
  if (!all_useless) publish_model(model, command.output);
  train::Checkpoints::remove(options.checkpoint_folder);
  if (!useless.empty()) {
    flush_output();
    report_error(fmt::format("the model finds nothing of {} in pictures that it was not trained on{}. Check "
                             "the boxes, or add more pictures",
                             fmt::join(useless, ", "),
                             all_useless ? ", so " + command.output.string() + " was not written" : "")
                     .c_str());
  }
  if (!all_useless && !command.json) print_how_to_run("subcatdetect", command.output);
  return all_useless ? 1 : 0;
}

}  // namespace

void add_train(CLI::App& app) { add_command<TrainCommand>(app, "train", "Train a detector", declare, run); }

}  // namespace subcat::tool
