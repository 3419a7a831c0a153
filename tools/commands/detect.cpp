#include "commands/commands.h"
#include "commands/options.h"
#include "gst/annotation.h"
#include "support/tracking.h"

namespace subcat::tool {
namespace {

struct DetectCommand {
  JobOptions job;
  std::string model = "person";
  ScanOptions scan;
  MergeOptions merge;
  bool track = false;
};

void declare(CLI::App& app, DetectCommand& command) {
  add_inputs(app, command.job);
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
  app.add_flag("--track", command.track, "Give each object an id that it keeps from frame to frame");
  add_copy(app, command.job, "An annotated copy: a file for one input, else a folder");
  add_log(app, command.job);
}

class Detect : public Task {
 public:
  explicit Detect(const DetectCommand& command)
      : command_(command), detector_(load_model(command.model), command.scan) {}

  std::vector<std::string> models() const override { return {command_.model}; }
  bool needs_color() const override { return detector_.needs_color(); }

  void begin() override {
    detector_.forget();
    tracker_ = Tracker();
  }

  void analyze(JobFrame& frame, Log& log) override {
    Detections found = calibrate(*detector_.model(), detector_.scan(frame.view), command_.merge);
    frame.record.objects = command_.track ? track(tracker_, found, frame) : std::move(found.accepted);
    log.write(to_json(frame.record));
  }

  void paint(GstVideoFrame* copy, const Record& record) override {
    if (!canvas_) canvas_.emplace();
    gst::annotate(*canvas_, record);
    canvas_->blend_into(copy);
  }

 private:
  const DetectCommand& command_;
  Detector detector_;
  Tracker tracker_;
  std::optional<gst::Canvas> canvas_;  // Made when needed, as it loads fonts.
};

int run(const DetectCommand& command) {
  Detect task(command);
  return run_job(command.job, task);
}

}  // namespace

void add_detect(CLI::App& app) {
  add_command<DetectCommand>(app, "detect", "Find objects, and print a line of JSON for each frame", declare,
                             run);
}

}  // namespace subcat::tool
