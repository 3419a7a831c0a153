#include <fmt/format.h>

#include "commands/commands.h"
#include "io/files.h"
#include "subcat/error.h"
#include "support/console.h"
#include "support/footage.h"
#include "support/inputs.h"
#include "support/summaries.h"
#include "train/data/image_file.h"
#include "train/data/verification.h"
#include "train/detect/adaptation.h"
#include "train/detect/checkpoints.h"
#include "train/detect/evaluation.h"
#include "train/detect/training_record.h"

namespace subcat::tool {
namespace {

using train::Dataset;

void add_negatives(Dataset& all, const Path& path, const train::Split& split, Footage& footage) {
  const bool folder = std::filesystem::is_directory(path);
  const Paths files = folder ? train::files_below(path) : Paths{path};
  for (const Path& file : files) {
    if (is_video_file(file)) all.append(train::load_backgrounds(footage.add(file), {}));
  }
  const bool any_video = std::any_of(files.begin(), files.end(), is_video_file);
  if (!any_video || std::any_of(files.begin(), files.end(), train::is_image_file))
    all.append(train::load_backgrounds(path, split));
}

Dataset gather(const TrainCommand& command, Footage& footage) {
  const train::Split split = train::Split::for_training(command.split);
  Dataset all;
  for (const Path& path : command.datasets) all.append(train::load_dataset(path, split));
  for (const Path& path : command.positives) {
    Dataset boxes = train::load_dataset(path, split);
    for (train::Picture& picture : boxes.pictures) picture.use = train::Use::kBoxes;
    all.append(std::move(boxes));
  }
  for (const Path& path : command.negatives) add_negatives(all, path, split, footage);
  train::unify_labels(all);
  report_problems(all.problems, std::numeric_limits<size_t>::max());
  return all;
}

int run_adaptation(const TrainCommand& command) {
  if (command.negatives.empty() || !command.datasets.empty() || !command.positives.empty()) {
    throw Error("--from learns from --negatives alone: give at least one, and no other data set");
  }
  const auto model = load_model(command.from);
  Footage footage;
  Dataset backgrounds = gather(command, footage);
  train::match_labels(*model, backgrounds);
  const Model adapted = train::adapt(*model, backgrounds, command.options.labels,
                                     command.options.memory_bytes, show_progress());
  save_model(adapted, command.output);
  fmt::print("Adapted to {} pictures.\n", backgrounds.pictures.size());
  print_how_to_run("subcatdetect", command.output);
  return 0;
}

}  // namespace

int run(const TrainCommand& command) {
  require_writable(command.output);
  if (!command.from.empty()) return run_adaptation(command);
  if (command.datasets.empty() && command.positives.empty()) throw Error("name a data set to train on");
  Footage footage;
  const Dataset dataset = gather(command, footage);
  train::TrainingOptions options = command.options;
  options.checkpoint_folder = command.output.string() + ".resume";
  const Model model = train::train_detector(dataset, options, show_progress());
  print_held_out(model);

  std::vector<std::string> useless;
  for (const Mixture& mixture : model.mixtures) {
    if (train::finds_nothing(mixture)) useless.push_back(mixture.label);
  }
  const bool all_useless = useless.size() == model.mixtures.size();
  if (!all_useless) save_model(model, command.output);
  train::Checkpoints::remove(options.checkpoint_folder);
  if (!useless.empty()) {
    flush_output();
    report_error(fmt::format("the model finds nothing of {} in pictures that it was not trained on{}. Check "
                             "the boxes, or add more pictures",
                             fmt::join(useless, ", "),
                             all_useless ? ", so " + command.output.string() + " was not written" : "")
                     .c_str());
  }
  if (!all_useless) print_how_to_run("subcatdetect", command.output);
  return all_useless ? 1 : 0;
}

}  // namespace subcat::tool
