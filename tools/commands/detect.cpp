#include <set>

#include "commands/commands.h"
#include "commands/options.h"
#include "subcat/error.h"
#include "support/inputs.h"

namespace subcat::tool {
namespace {

struct DetectCommand {
  std::string model = "person";
  ScanOptions scan;
  MergeOptions merge;
  Path output;
  Paths inputs;
};

void declare(CLI::App& app, DetectCommand& command) {
  app.add_option("input", command.inputs, "Pictures, folders and videos")->required()->default_str("");
  add_model(app, command.model);
  add_scan(app, command.scan);
  app.add_option("--threshold", command.merge.threshold, "The least confidence; -1 for the model's own")
      ->check(CLI::Range(-1.0, 1.0));
  app.add_option("--iou-threshold", command.merge.iou_threshold,
                 "Of two boxes that overlap more, the weaker goes")
      ->check(CLI::Range(0.0, 1.0));
  app.add_option("--max-detections", command.merge.max_detections, "The most objects a frame; 0 for no limit")
      ->check(CLI::Range(0, kMost));
  app.add_flag("--reuse", command.scan.reuse,
               "For fixed cameras: scan again only where the picture has changed");
  app.add_option("-o,--output", command.output, "An annotated copy: a file for one input, else a folder");
}

// Where each input's annotated copy goes. No input and no other copy may be overwritten.
std::map<Path, Path> plan_outputs(const DetectCommand& command, const std::vector<Input>& inputs) {
  std::map<Path, Path> outputs;
  if (command.output.empty()) return outputs;
  const bool into_folder = command.inputs.size() > 1 || fs::is_directory(command.inputs[0]) ||
                           fs::is_directory(command.output) || !command.output.has_filename();
  std::set<Path> taken;
  for (const Input& input : inputs) taken.insert(fs::weakly_canonical(fs::absolute(input.path)));
  for (const Input& input : inputs) {
    Path output = into_folder ? command.output / input.name : command.output;
    if (into_folder && is_video_file(output) && output.extension() != ".webm") output += ".webm";
    if (!taken.insert(fs::weakly_canonical(fs::absolute(output))).second) {
      throw Error(output, "would overwrite an input or another annotated copy");
    }
    outputs[input.path] = output;
  }
  for (const auto& entry : outputs) {
    if (into_folder) fs::create_directories(entry.second.parent_path());
  }
  return outputs;
}

int run(const DetectCommand& command) {
  Detector detector(load_model(command.model), command.scan);
  const std::vector<Input> inputs = list_inputs(command.inputs);
  std::map<Path, Path> outputs = plan_outputs(command, inputs);
  return for_each_input(inputs, [&](const Input& input) {
    detector.forget();
    process_input(input.path, outputs[input.path], [&](const FrameView& frame, Record& record) {
      record.objects = detector.detect(frame, command.merge);
    });
  });
}

}  // namespace

void add_detect(CLI::App& app) {
  add_command<DetectCommand>(app, "detect", "Find objects, and print a line of JSON for each frame", declare,
                             run);
}

}  // namespace subcat::tool
