#include <fmt/format.h>

#include "commands/commands.h"
#include "subcat/error.h"

namespace subcat::tool {

int run(const MergeCommand& command) {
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
  save_model(merged, command.output);
  fmt::print("Wrote {}, with the labels: {}\n", command.output.string(), fmt::join(merged.labels(), ", "));
  return 0;
}

}  // namespace subcat::tool
