#include <fmt/core.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "gst/annotation.h"
#include "job/predictions.h"
#include "job/tracking.h"
#include "output/dataset_output.h"

namespace subcat::tool {
namespace {

struct DetectCommand {
  JobOptions job;
  std::string model;
  ScanOptions scan;
  NmsOptions nms;
  bool track = false;
  double trails = 0;
  std::optional<train::ExportFormat> dataset;
  bool mot = false;
  int frames = 50;
};

void declare(CLI::App& app, DetectCommand& command) {
  add_inputs(app, command.job);
  add_detector(app, command.model);
  add_scan(app, command.scan);
  add_areas(app, command.scan);
  app.add_option("--threshold", command.nms.threshold, "The least confidence; -1 for the model's own")
      ->check(CLI::Range(-1.0, 1.0));
  app.add_option("--iou-threshold", command.nms.iou_threshold,
                 "For NMS: of two boxes with a higher IoU, the weaker goes")
      ->check(CLI::Range(0.0, 1.0));
  app.add_option("--max-detections", command.nms.max_detections, "The most objects a frame; 0 for no limit")
      ->check(CLI::Range(0, kMost));
  app.add_flag("--reuse", command.scan.reuse,
               "For fixed cameras: scan again only where the picture has changed");
  CLI::Option* track =
      app.add_flag("--track", command.track, "Give each object an id that it keeps from frame to frame");
  app.add_option("--trails", command.trails, "Seconds of each track's path to draw behind it")
      ->check(CLI::Range(0.0, 3600.0))
      ->needs(track);
  add_copy(app, command.job,
           "An annotated copy: a file for one input, else a folder. With --export, where that goes");
  const auto set_export = [&command](const std::string& name) {
    command.mot = name == "mot";
    if (!command.mot) command.dataset = train::export_formats().at(name);
  };
  CLI::Option* exports =
      app.add_option_function<std::string>("--export", set_export,
                                           "Write the detections as a data set to correct, into the new "
                                           "folder -o; or the tracks as MOTChallenge text")
          ->check(CLI::IsMember({"coco", "yolo", "voc", "label-studio", "mot"}));
  app.add_option("--frames", command.frames,
                 "How many frames of each video to export: the least sure, and unlike each other")
      ->check(CLI::Range(1, 5000))
      ->needs(exports);
  add_log(app, command.job);
}

std::string as_mot(const Detection& object, int64_t frame) {
  const Box& box = object.box;
  return fmt::format("{},{},{},{},{},{},{:.3f},-1,-1,-1", frame + 1, object.track, box.x + 1, box.y + 1,
                     box.width, box.height, object.confidence);
}

class Detect : public Task {
 public:
  explicit Detect(const DetectCommand& command)
      : command_(command), detector_(load_model(command.model), command.scan), predictions_(command.frames) {}

  void name_inputs(OutputGuard& guard) const override { guard.reads_model(command_.model); }
  bool needs_color() const override { return detector_.needs_color(); }
  int reduction_for(int height) const override { return detector_.reduction_for(height); }

  void begin() override {
    detector_.forget();
    tracker_.reset();
    trails_ = {};
  }

  void analyze(JobFrame& frame, Log& log) override {
    if (frame.is_first()) {
      tracker_ = Tracker();
      predictions_.end_input();
    }
    Detections found = find_in(frame, detector_, command_.nms);
    if (command_.dataset) predictions_.add(frame, found);
    frame.record.objects =
        command_.track || command_.mot ? track(tracker_, found, frame) : std::move(found.accepted);
    if (command_.mot) {
      for (const Detection& object : *frame.record.objects) log.write(as_mot(object, frame.record.frame));
    } else if (!command_.dataset || !command_.job.log.empty()) {
      log.write(to_json(frame.record));
    }
  }

  void paint(gst::MappedFrame& copy, const Record& record, double time) override {
    if (!canvas_) canvas_.emplace();
    trails_.update(*record.objects, time, command_.trails);
    gst::annotate(*canvas_, record, trails_);
    canvas_->blend_into(copy.get());
  }

  void end(Log& log) override {
    if (command_.mot) log.begin();
    if (!command_.dataset) return;
    predictions_.end_input();
    std::vector<train::Class> classes;
    for (const std::string& label : detector_.labels()) classes.push_back({label, std::ssize(classes) + 1});
    publish_dataset(predictions_.dataset(), classes, *command_.dataset, command_.job.output);
    fmt::print(stderr,
               "Wrote {}: {} pictures. Correct the boxes in a labelling tool, then: subcat train {} --from "
               "{} -o better.subcat\n",
               command_.job.output.string(), predictions_.dataset().pictures.size(),
               shell_word(command_.job.output), shell_word(command_.model));
  }

 private:
  const DetectCommand& command_;
  Detector detector_;
  Tracker tracker_;
  gst::Trails trails_;
  Predictions predictions_;
  std::optional<gst::Canvas> canvas_;  // Made when needed, as it loads fonts.
};

// An export takes the place of the annotated copy.
JobOptions job_of(const DetectCommand& command) {
  JobOptions job = command.job;
  if (!command.mot && !command.dataset) return job;
  const Path output = std::exchange(job.output, {});
  job.progress = command.dataset.has_value();
  job.log_gaps = false;
  if (command.mot) job.log_kind = OutputKind::kTracks;
  if (job.arguments.size() > 1 && (command.mot || job.is_live()))
    throw Error("this --export takes one input at a time");
  if (command.dataset) require_new_folder(output);
  if (command.dataset || output.empty()) return job;
  if (!job.log.empty()) throw Error("--export mot writes one file: give -o or --log");
  const bool folder = fs::is_directory(output) || !output.has_extension();
  if (folder) fs::create_directories(output);
  job.log = folder ? output / (job.is_live() ? "camera" : job.inputs[0].name.stem()) += ".txt" : output;
  return job;
}

int run(const DetectCommand& given) {
  DetectCommand command = given;
  if (given.model.empty()) command.model = bundled_model_for(given.scan.labels);
  return run_job(job_of(command), [&](const Input& /*first*/) { return std::make_unique<Detect>(command); });
}

}  // namespace

void add_detect(CLI::App& app) {
  add_command<DetectCommand>(app, "detect", "Find objects, and print a line of JSON for each frame", declare,
                             run);
}

}  // namespace subcat::tool
