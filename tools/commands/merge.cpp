#include <fmt/format.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "console/summaries.h"
#include "output/output_guard.h"
#include "subcat/error.h"

namespace subcat::tool {
namespace {

struct MergeCommand {
  std::vector<std::string> models;
  Path output;
};

void declare(CLI::App& app, MergeCommand& command) {
  app.add_option("model", command.models, "Files, or names of bundled models")->required()->default_str("");
  add_model_output(app, command.output);
}

int run(const MergeCommand& command) {
  OutputGuard guard;
  for (const std::string& name : command.models) guard.reads_model(name);
  guard.writes_document(command.output, OutputKind::kModel);
  Model merged;
  std::map<std::string, std::string> origin;
  for (const std::string& name : command.models) {
    const auto model = load_model(name);
    for (const Mixture& mixture : model->mixtures) {
      if (!origin.emplace(mixture.label, name).second) {
        throw Error(name,
                    fmt::format("the label \"{}\" is also in {}", mixture.label, origin[mixture.label]));
      }
      merged.mixtures.push_back(mixture);
    }
  }
  publish_model(merged, command.output);
  fmt::print("Wrote {}, with the labels: {}\n", command.output.string(), fmt::join(merged.labels(), ", "));
  return 0;
}

}  // namespace

void add_merge(CLI::App& app) {
  add_command<MergeCommand>(app, "merge", "Join detectors of different labels into one model", declare, run);
}

}  // namespace subcat::tool
