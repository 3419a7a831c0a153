#include <fmt/format.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "io/folders.h"
#include "output/dataset_output.h"
#include "output/pending_file.h"
#include "subcat/dataset.h"
#include "video/media_kind.h"

namespace subcat::tool {
namespace {

struct ConvertCommand {
  DataArguments data;
  Path output;
  std::optional<train::ExportFormat> format;
};

void declare(CLI::App& app, ConvertCommand& command) {
  add_data(app, command.data, kDatasetHelp, false)->required();
  app.add_option(
         "-o,--output", command.output,
         "A new folder, for the labels and copies of the pictures; or a .json file, for COCO's labels alone")
      ->required();
  add_choice<train::ExportFormat>(app, "--format", command.format, train::export_formats(),
                                  "By default coco");
}

// The file names the pictures where they are. Those of an archive are first copied beside it.
void write_json(const train::Dataset& dataset, const std::vector<train::Class>& classes, const Path& output) {
  Paths pictures;
  for (const train::Picture& picture : dataset.pictures) pictures.push_back(picture.path);
  if (!dataset.unpacked.empty()) {
    const Path folder = Path(output).replace_extension() += "-images";
    fs::create_directories(folder);
    const std::vector<std::string> names = train::distinct_names(dataset);
    for (size_t i = 0; i < names.size(); ++i) {
      const Path copy = folder / names[i];
      if (fs::exists(copy) && FileBytes(copy).view() != FileBytes(pictures[i]).view())
        throw Error(copy, "is another picture, so it is not replaced");
      fs::copy_file(pictures[i], copy, fs::copy_options::skip_existing);
      pictures[i] = copy;
    }
  }
  const Path home = fs::weakly_canonical(fs::absolute(output)).parent_path();
  publish_file(output, train::as_coco(dataset, classes, [&](size_t i) {
                 return fs::absolute(pictures[i]).lexically_normal().lexically_proximate(home);
               }));
  report_losses(dataset, train::ExportFormat::kCoco);
}

int run(const ConvertCommand& command) {
  const train::ExportFormat format = command.format.value_or(train::ExportFormat::kCoco);
  const bool one_file = has_extension(command.output, ".json");
  if (one_file && format != train::ExportFormat::kCoco)
    throw Error(command.output, "a .json file can only be COCO; name a folder");
  OutputGuard guard;
  guard.reads_data(command.data.path);
  one_file ? static_cast<void>(guard.writes_document(command.output, OutputKind::kCoco))
           : require_new_folder(command.output);
  const train::Dataset dataset =
      train::load_dataset(command.data.path, train::Split::for_training(command.data.split));
  if (fs::exists(command.output)) guard.reads(dataset);
  report_problems(dataset.problems);

  size_t boxes = 0;
  for (const train::Picture& picture : dataset.pictures) boxes += picture.objects.size();
  const std::vector<train::Class> classes = train::classes_of_all_splits(command.data.path, dataset);
  one_file ? write_json(dataset, classes, command.output)
           : publish_dataset(dataset, classes, format, command.output);
  fmt::print("Wrote {}: {} pictures, {} boxes, from {}{}.\n", command.output.string(),
             dataset.pictures.size(), boxes, dataset.format,
             dataset.split.empty() ? "" : ", split " + dataset.split);
  if (!dataset.other_splits.empty())
    fmt::print("Give --split for the others: {}.\n", fmt::join(dataset.other_splits, ", "));
  return 0;
}

}  // namespace

void add_convert(CLI::App& app) {
  add_command<ConvertCommand>(app, "convert", "Write a data set as COCO, YOLO, VOC or Label Studio's tasks",
                              declare, run);
}

}  // namespace subcat::tool
