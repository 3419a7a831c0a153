#include "commands/commands.h"
#include "commands/options.h"
#include "console/console.h"
#include "console/summaries.h"
#include "output/output_guard.h"
#include "subcat/evaluation.h"
#include "subcat/train.h"

namespace subcat::tool {
namespace {

struct CalibrateCommand {
  std::string model;
  DataArguments data;
  Path output;
};

void declare(CLI::App& app, CalibrateCommand& command) {
  add_model(app, command.model)->required();
  add_data(app, command.data, "Labelled pictures that the model was not trained on", false)->required();
  add_model_output(app, command.output);
}

int run(const CalibrateCommand& command) {
  OutputGuard guard;
  guard.reads_model(command.model)
      .reads_data(command.data.path)
      .writes_document(command.output, OutputKind::kModel);
  const auto model = load_model(command.model);
  train::Dataset dataset =
      train::load_dataset(command.data.path, train::Split::for_testing(command.data.split));
  guard.reads(dataset);
  train::match_labels(*model, dataset);
  report_problems(dataset.problems);
  const Model result = train::recalibrate(*model, dataset, show_progress());
  publish_model(result, command.output);
  print_held_out(result);
  print_how_to_run("subcatdetect", command.output);
  return 0;
}

}  // namespace

void add_calibrate(CLI::App& app) {
  add_command<CalibrateCommand>(app, "calibrate", "Refit a detector's sigmoids and threshold on other data",
                                declare, run);
}

}  // namespace subcat::tool
