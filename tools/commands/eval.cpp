#include <fmt/core.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "console/console.h"
#include "io/bounded_json.h"
#include "job/footage.h"
#include "output/output_guard.h"
#include "output/pending_file.h"
#include "report/pages.h"
#include "subcat/model.h"

namespace subcat::tool {
namespace {

struct EvalCommand {
  std::string model;
  DataArguments data;
  ScanOptions scan;
  bool eleven_point = false;
  bool json = false;
  Path html;
};

void declare(CLI::App& app, EvalCommand& command) {
  add_model(app, command.model)->required();
  add_data(app, command.data,
           "A data set, or for scenes a folder of labels; by default its val or test split", true)
      ->required();
  add_scan(app, command.scan);
  app.add_flag("--voc07", command.eleven_point, "Report VOC 2007's 11-point AP as ap and mean_ap");
  app.add_flag("--json", command.json, "Print one JSON object");
  app.add_option("--html", command.html, "Write a page with curves and the worst errors");
}

using Json = nlohmann::ordered_json;

void print_detection_table(const std::vector<train::LabelEvaluation>& results) {
  fmt::print("{:<16} {:>8} {:>6} {:>12} {:>10} {:>7}\n", "label", "objects", "AP", "11-point AP", "precision",
             "recall");
  for (const train::LabelEvaluation& result : results) {
    const train::LabelScore row = result.score();
    fmt::print("{:<16} {:>8} {:>6.1f} {:>12.1f} {:>9.1f}% {:>6.1f}%\n", row.label, row.objects,
               row.average_precision, row.eleven_point_precision, row.precision, row.recall);
  }
  const train::LabelScore mean = train::mean_score(results);
  fmt::print("{:<25} {:>6.1f} {:>12.1f}\n", "mean", mean.average_precision, mean.eleven_point_precision);
}

void note_trained_pictures(size_t trained, size_t all) {
  if (trained > 0)
    report_error(fmt::format("the model was trained on {} of these {} pictures, or on near-copies, so it "
                             "will do worse on new ones than these figures say",
                             trained, all)
                     .c_str());
}

void eval_detector(const EvalCommand& command, OutputGuard& guard) {
  const auto model = load_model(command.model);
  train::Dataset dataset =
      train::load_dataset(command.data.path, train::Split::for_testing(command.data.split));
  guard.reads(dataset);
  train::match_labels(*model, dataset);
  report_problems(dataset.problems);
  if (!dataset.split.empty())
    fmt::print(stderr, "Split {}: {} pictures\n", dataset.split, dataset.pictures.size());
  const auto results = train::evaluate(model, dataset, command.scan, show_progress());
  const size_t trained = train::count_trained_pictures(*model, dataset);
  note_trained_pictures(trained, dataset.pictures.size());
  command.json ? print_line(train::summarize_evaluation(results, trained, command.eleven_point))
               : print_detection_table(results);
  if (!command.html.empty()) publish_file(command.html, evaluation_page(command.model, dataset, results));
}

void print_scene_table(const train::SceneSet& set, const train::SceneEvaluation& result) {
  fmt::print("{:>3} {:<20} {:>6} {:>9}   pictures taken for label\n{:42}", "", "label", "AP", "accuracy", "");
  for (size_t column = 0; column < set.labels.size(); ++column) fmt::print("{:>5}", column + 1);
  for (size_t i = 0; i < result.labels.size(); ++i) {
    const int label = result.labels[i];
    fmt::print("\n{:>3} {:<20} {:>6.1f} {:>8.1f}% ", label + 1, set.labels[label],
               result.average_precisions[i], result.accuracies[i]);
    for (const int count : result.confusion[label])
      fmt::print("{:>5}", count == 0 ? "." : std::to_string(count));
  }
  fmt::print("\n{:>3} {:<20} {:>6.1f} {:>8.1f}%\n", "", "mean", result.mean_average_precision(),
             result.mean_accuracy());
}

Json summarize(const train::SceneSet& set, const train::SceneEvaluation& result) {
  Json summary = {{"mean_ap", result.mean_average_precision()}, {"mean_accuracy", result.mean_accuracy()}};
  for (size_t i = 0; i < result.labels.size(); ++i) {
    const std::string& name = set.labels[result.labels[i]];
    summary["labels"][name] = {{"ap", result.average_precisions[i]}, {"accuracy", result.accuracies[i]}};
    for (size_t taken = 0; taken < set.labels.size(); ++taken) {
      summary["confusion"][name][set.labels[taken]] = result.confusion[result.labels[i]][taken];
    }
  }
  return summary;
}

void eval_scenes(const EvalCommand& command) {
  const auto model = load_scene_model(command.model);
  Footage footage;
  train::SceneSet set =
      train::load_scene_set(command.data.path, train::Split::for_testing(command.data.split),
                            command.data.groups, footage.clip_reader());
  train::match_labels(*model, set);
  report_problems(set.problems);
  const auto readings = train::read_scenes(model, set, show_progress());
  const train::SceneEvaluation result = train::evaluate_scenes(readings, set);
  const size_t trained = train::count_trained_pictures(*model, set);
  note_trained_pictures(trained, set.pictures.size());
  Json summary = summarize(set, result);
  summary["trained_on"] = trained;
  command.json ? print_line(dump_json(summary)) : print_scene_table(set, result);
  if (!command.html.empty()) publish_file(command.html, evaluation_page(command.model, set, readings));
}

int run(const EvalCommand& command) {
  OutputGuard guard;
  guard.reads_model(command.model).reads_data(command.data.path).reads(command.data.groups);
  guard.writes_document(command.html, OutputKind::kPage);
  is_scene_model(command.model) ? eval_scenes(command) : eval_detector(command, guard);
  return 0;
}

}  // namespace

void add_eval(CLI::App& app) {
  add_command<EvalCommand>(app, "eval", "Measure a model on labelled pictures", declare, run);
}

}  // namespace subcat::tool
