#include "subcat/scene_smoother.h"
#include "support/inputs.h"

namespace subcat::tool {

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

}  // namespace subcat::tool
