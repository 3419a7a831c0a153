#include <fmt/core.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "console/console.h"
#include "output/output_guard.h"
#include "output/pending_file.h"
#include "picture/likeness.h"
#include "report/pages.h"
#include "subcat/model.h"

namespace subcat::tool {
namespace {

struct InspectCommand {
  std::string model;
  DataArguments data;
  Path html;
};

void declare(CLI::App& app, InspectCommand& command) {
  add_model(app, command.model, "model")->required();
  add_data(app, command.data, "Pictures to take each subcategory's examples from, for --html", true);
  app.add_option("--html", command.html, "Write a page with each subcategory's templates and examples");
}

void print_mixture(const Mixture& mixture) {
  fmt::print("\n{}: {} subcategories, threshold {:.2f}\n  features: {}\n  training: {}\n", mixture.label,
             mixture.subcategories.size(), mixture.threshold, mixture.backend->describe(),
             train::without_trained_pictures(mixture.training));
  fmt::print("  {:>3}  {:<8} {:<16} {:>8} {:>10} {:>10}\n", "#", "root", "second level", "examples",
             "sigmoid A", "sigmoid B");
  int index = 0;
  for (const Subcategory& s : mixture.subcategories) {
    fmt::print("  {:>3}  {:<8} {:<16} {:>8} {:>10.2f} {:>10.2f}\n", index++,
               fmt::format("{}x{}", s.root.columns, s.root.rows), describe_second_level(s), s.examples,
               s.sigmoid.a, s.sigmoid.b);
  }
}

std::string inspect_detector(const InspectCommand& command, OutputGuard& guard) {
  const auto model = load_model(command.model);
  fmt::print("{}: a detector with {} label{}\n", find_model(command.model).string(), model->mixtures.size(),
             model->mixtures.size() == 1 ? "" : "s");
  for (const Mixture& mixture : model->mixtures) print_mixture(mixture);
  if (command.html.empty()) return {};
  train::Dataset dataset;
  std::vector<train::LabelEvaluation> results;
  if (!command.data.path.empty()) {
    dataset = train::load_dataset(command.data.path, train::Split::for_training(command.data.split));
    guard.reads(dataset);
    train::match_labels(*model, dataset);
    report_problems(dataset.problems);
    results = train::evaluate(model, dataset, {}, show_progress());
  }
  return model_page(command.model, *model, dataset, results);
}

std::string inspect_scenes(const InspectCommand& command) {
  const auto model = load_scene_model(command.model);
  const SceneFeatures& features = model->features;
  fmt::print(
      "{}: a scene classifier with {} labels\nfeatures: {} at {} pixels, {} numbers\nunknown below "
      "confidence {:.2f}\ntraining: {}\n",
      find_model(command.model).string(), model->labels.size(),
      features.network         ? "net"
      : features.words.empty() ? "gist"
                               : "gist+hog",
      features.side, features.length(), model->threshold, train::without_trained_pictures(model->training));
  for (const SceneLabel& label : model->labels) {
    fmt::print("\n{}\n", label.name);
    int index = 0;
    for (const SceneSubcategory& s : label.subcategories) {
      fmt::print("  {:>3}  {:>6} pictures  {}\n", index++, s.examples,
                 s.name.empty() ? "" : label.name + " / " + s.name);
    }
  }
  if (command.html.empty()) return {};
  train::SceneSet set;
  if (!command.data.path.empty()) {
    set = train::load_scene_set(command.data.path, train::Split::for_training(command.data.split),
                                command.data.groups);
    train::match_labels(*model, set);
    report_problems(set.problems);
  }
  return model_page(command.model, *model, set, train::read_scenes(model, set, show_progress()));
}

int run(const InspectCommand& command) {
  OutputGuard guard;
  guard.reads_model(command.model).reads_data(command.data.path).reads(command.data.groups);
  guard.writes_document(command.html, OutputKind::kPage);
  const std::string page =
      is_scene_model(command.model) ? inspect_scenes(command) : inspect_detector(command, guard);
  if (!command.html.empty()) publish_file(command.html, page);
  return 0;
}

}  // namespace

void add_inspect(CLI::App& app) {
  add_command<InspectCommand>(app, "inspect", "Show what a model has learned", declare, run);
}

}  // namespace subcat::tool
