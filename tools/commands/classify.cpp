#include "commands/commands.h"
#include "commands/options.h"
#include "subcat/scene_smoother.h"

namespace subcat::tool {
namespace {

struct ClassifyCommand {
  JobOptions job;
  std::string model = "scenes15";
  std::string region;
  int top_k = 3;
};

void declare(CLI::App& app, ClassifyCommand& command) {
  add_inputs(app, command.job);
  add_model(app, command.model);
  app.add_option("--top-k", command.top_k, "How many labels to print; 0 for all")
      ->check(CLI::Range(0, kMost));
  app.add_option(
      "--region", command.region,
      "The part to label, as X1,Y1,X2,Y2 in pixels or as 50%; by default what the model was trained on");
  add_log(app, command.job);
}

class Classify : public Task {
 public:
  explicit Classify(const ClassifyCommand& command)
      : command_(command), classifier_(load_scene_model(command.model), command.region) {}

  void name_inputs(OutputGuard& guard) const override { guard.reads_model(command_.model); }
  bool needs_color() const override { return classifier_.needs_color(); }

  void begin() override { smoother_ = {}; }

  void analyze(JobFrame& frame, Log& log) override {
    Scene scene = smoother_.update(classifier_.read(frame.view), frame.time);
    keep_top(scene, command_.top_k);
    frame.record.scene = std::move(scene);
    log.write(to_json(frame.record));
  }

 private:
  const ClassifyCommand& command_;
  SceneClassifier classifier_;
  SceneSmoother smoother_;
};

int run(const ClassifyCommand& command) {
  return run_job(command.job, [&](const Input& /*first*/) { return std::make_unique<Classify>(command); });
}

}  // namespace

void add_classify(CLI::App& app) {
  add_command<ClassifyCommand>(app, "classify", "Label scenes, and print a line of JSON for each frame",
                               declare, run);
}

}  // namespace subcat::tool
