#include <fmt/core.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "subcat/dataset.h"

namespace subcat::tool {
namespace {

struct CheckCommand {
  DataArguments data;
  bool formats = false;
};

void declare(CLI::App& app, CheckCommand& command) {
  add_data(app, command.data, kDatasetHelp, false);
  app.add_flag("--formats", command.formats, "List the formats that can be read");
}

struct LabelSizes {
  int ignored = 0;
  std::vector<float> widths;
  std::vector<float> heights;
};

std::string spread(std::vector<float> values) {
  if (values.empty()) return "-";
  std::ranges::sort(values);
  return fmt::format("{:.0f} / {:.0f} / {:.0f}", values.front(), values[(values.size() - 1) / 2],
                     values.back());
}

int run(const CheckCommand& command) {
  if (command.formats) {
    fmt::print("{}", train::describe_formats());
    return 0;
  }
  if (command.data.path.empty()) throw Error("name a data set to check");
  train::Dataset dataset =
      train::load_dataset(command.data.path, train::Split::for_training(command.data.split));
  for (const std::string& split : dataset.other_splits) {
    try {
      train::note_near_copies(dataset, train::load_dataset(command.data.path, {split}));
    } catch (const Error& error) {
      dataset.problems.push_back(
          {{}, fmt::format("the split {} was not compared with this one: {}", split, error.what())});
    }
  }
  std::map<std::string, LabelSizes> labels;
  size_t boxes = 0;
  int empty = 0;
  for (const train::Picture& picture : dataset.pictures) {
    boxes += picture.objects.size();
    empty += picture.objects.empty() ? 1 : 0;
    for (const train::Object& object : picture.objects) {
      LabelSizes& sizes = labels[object.label];
      if (!object.counts()) {
        ++sizes.ignored;
        continue;
      }
      sizes.widths.push_back(object.box.width);
      sizes.heights.push_back(object.box.height);
    }
  }
  fmt::print("{}{}: {} pictures ({} without boxes), {} boxes\n", dataset.format,
             dataset.split.empty() ? "" : ", split " + dataset.split, dataset.pictures.size(), empty, boxes);
  constexpr const char* kRow = "{:<16} {:>7} {:>10} {:>26} {:>26}\n";
  fmt::print(kRow, "label", "boxes", "difficult", "width min / median / max", "height min / median / max");
  for (const auto& [label, sizes] : labels)
    fmt::print(kRow, label, sizes.widths.size(), sizes.ignored, spread(sizes.widths), spread(sizes.heights));
  fmt::print("{} problem{}\n", dataset.problems.size(), dataset.problems.size() == 1 ? "" : "s");
  for (const train::Problem& problem : dataset.problems) fmt::print("  {}\n", problem.describe());
  return 0;
}

}  // namespace

void add_check(CLI::App& app) {
  add_command<CheckCommand>(app, "check", "List a data set's labels, box sizes and problems", declare, run);
}

}  // namespace subcat::tool
