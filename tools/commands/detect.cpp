#include <set>

#include "subcat/error.h"
#include "support/inputs.h"

namespace subcat::tool {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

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

}  // namespace subcat::tool
