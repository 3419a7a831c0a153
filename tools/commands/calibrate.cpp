#include "io/files.h"
#include "support/console.h"
#include "support/summaries.h"
#include "train/detect/adaptation.h"
#include "train/detect/evaluation.h"

namespace subcat::tool {

int run(const CalibrateCommand& command) {
  require_writable(command.output);
  const auto model = load_model(command.model);
  train::Dataset dataset =
      train::load_dataset(command.data.path, train::Split::for_testing(command.data.split));
  report_problems(dataset.problems);
  train::match_labels(*model, dataset);
  const Model result = train::recalibrate(*model, dataset, show_progress());
  save_model(result, command.output);
  print_held_out(result);
  print_how_to_run("subcatdetect", command.output);
  return 0;
}

}  // namespace subcat::tool
