#include "commands/commands.h"
#include "commands/options.h"
#include "subcat/scene_smoother.h"
#include "support/inputs.h"

namespace subcat::tool {
namespace {

struct ClassifyCommand {
  std::string model = "scenes15";
  int top_k = 3;
  Paths inputs;
};

void declare(CLI::App& app, ClassifyCommand& command) {
  app.add_option("input", command.inputs, "Pictures, folders and videos")->required()->default_str("");
  add_model(app, command.model);
  app.add_option("--top-k", command.top_k, "How many labels to print; 0 for all")
      ->check(CLI::Range(0, kMost));
}

int run(const ClassifyCommand& command) {
  const SceneClassifier classifier(load_scene_model(command.model));
  return for_each_input(list_inputs(command.inputs), [&](const Input& input) {
    SceneSmoother smoother;
    process_input(input.path, {}, [&](const FrameView& frame, Record& record) {
      constexpr double kUsualFrameRate = 30;
      record.scene = smoother.update(
          classifier.read(frame), record.pts.value_or(static_cast<double>(record.frame) / kUsualFrameRate));
      keep_top(*record.scene, command.top_k);
    });
  });
}

}  // namespace

void add_classify(CLI::App& app) {
  add_command<ClassifyCommand>(app, "classify", "Label scenes, and print a line of JSON for each frame",
                               declare, run);
}

}  // namespace subcat::tool
