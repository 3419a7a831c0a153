#include <fmt/format.h>

#include <set>

#include "commands/commands.h"
#include "commands/options.h"
#include "gst/hiding.h"
#include "subcat/error.h"
#include "support/tracking.h"

namespace subcat::tool {
namespace {

struct RedactCommand {
  JobOptions job = {.progress = true};
  std::vector<std::string> models = {"person"};
  std::vector<std::string> labels;
  RedactionMethod method = RedactionMethod::kPixelate;
};

void declare(CLI::App& app, RedactCommand& command) {
  add_inputs(app, command.job);
  add_copy(app, command.job, "The redacted copy: a file for one input, else a folder")->required();
  add_repeated(app, "--model", command.models, "A file, or the name of a bundled model; may be repeated")
      ->default_str(command.models.front());
  add_labels(app, command.labels);
  add_choice<RedactionMethod>(app, "--method", command.method,
                              {{"pixelate", RedactionMethod::kPixelate},
                               {"blur", RedactionMethod::kBlur},
                               {"fill", RedactionMethod::kFill}},
                              "How objects are hidden; fill is black")
      ->default_str("pixelate");
}

// One for each model that has any of the labels. Every label must be in some model.
std::vector<Detector> detectors_for(const RedactCommand& command) {
  std::vector<Detector> detectors;
  std::set<std::string> known;
  for (const std::string& name : command.models) {
    const auto model = load_model(name);
    ScanOptions scan;
    for (const std::string& label : model->labels()) {
      known.insert(label);
      if (command.labels.empty() || std::count(command.labels.begin(), command.labels.end(), label) > 0)
        scan.labels.push_back(label);
    }
    if (!scan.labels.empty()) detectors.emplace_back(model, for_redaction(scan));
  }
  for (const std::string& label : command.labels) {
    if (!known.contains(label))
      throw Error(
          fmt::format("no model given has the label \"{}\"; they have: {}", label, fmt::join(known, ", ")));
  }
  return detectors;
}

class Redact : public Task {
 public:
  explicit Redact(const RedactCommand& command) : command_(command), detectors_(detectors_for(command)) {}

  std::vector<std::string> models() const override { return command_.models; }

  bool needs_color() const override {
    return std::any_of(detectors_.begin(), detectors_.end(), std::mem_fn(&Detector::needs_color));
  }

  void begin() override { trackers_ = std::vector<Tracker>(detectors_.size()); }

  // Tracks keep an object hidden through the frames in which its detector misses it.
  void analyze(JobFrame& frame, Log& /*log*/) override {
    cover_ = {};
    for (size_t i = 0; i < detectors_.size(); ++i) {
      const Model& model = *detectors_[i].model();
      const Detections found =
          calibrate(model, detectors_[i].scan(frame.view), for_redaction(MergeOptions()));
      cover_.add(model, found);
      cover_.add(track(trackers_[i], found, frame));
    }
  }

  void paint(GstVideoFrame* copy, const Record& record) override {
    gst::hide(copy, cover_.areas(record.width, record.height), command_.method);
  }

 private:
  const RedactCommand& command_;
  std::vector<Detector> detectors_;
  std::vector<Tracker> trackers_;
  Cover cover_;
};

int run(const RedactCommand& command) {
  if (command.job.output.empty()) throw Error("the output's name is empty");
  Redact task(command);
  return run_job(command.job, task);
}

}  // namespace

void add_redact(CLI::App& app) {
  add_command<RedactCommand>(app, "redact",
                             "Copy pictures and videos with their objects hidden and their metadata dropped",
                             declare, run);
}

}  // namespace subcat::tool
