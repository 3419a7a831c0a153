#include <fmt/format.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "console/clock.h"
#include "counting/alerts.h"
#include "counting/periods.h"
#include "counting/pictures.h"
#include "counting/snapshots.h"
#include "io/files.h"
#include "job/inputs.h"
#include "job/tracking.h"
#include "output/picture_output.h"
#include "subcat/error.h"

namespace subcat::tool {
namespace {

struct CountCommand {
  JobOptions job;
  std::string model;
  ScanOptions scan;
  std::vector<std::string> lines;
  std::vector<std::string> zones;
  Anchor anchor = Anchor::kCenter;
  Path csv, preview, heatmap, snapshots;
  std::string every = "15m";
  std::string mqtt;
  double snapshot_megabytes = 1000;
};

void declare(CLI::App& app, CountCommand& command) {
  add_inputs(app, command.job);
  add_repeated(
      app, "--line", command.lines,
      "A line to count crossings of, in pixels or as 50%; may be repeated. Forward is left to right across a "
      "line drawn downward. CAMERA/NAME is for that camera alone")
      ->type_name("NAME:X1,Y1,X2,Y2");
  add_repeated(app, "--zone", command.zones,
               "A polygon to count objects in, given as a line is; may be repeated")
      ->type_name("NAME:X,Y,X,Y,X,Y...");
  add_choice<Anchor>(app, "--anchor", command.anchor,
                     {{"center", Anchor::kCenter}, {"bottom", Anchor::kBottom}},
                     "The point of a box that is counted")
      ->default_str("center");
  app.add_option("--preview", command.preview,
                 "Draw the lines, the zones and a grid on the first frame, into this picture");
  add_detector(app, command.model);
  add_scan(app, command.scan);
  add_areas(app, command.scan);
  add_log(app, command.job);
  CLI::Option* csv =
      app.add_option("--csv", command.csv, "Write the counts of each period, by label, for a spreadsheet");
  app.add_option("--every", command.every, "The period, as 30s, 15m, 1h or 1d")->needs(csv);
  app.add_option("--heatmap", command.heatmap, "Draw where objects were, into this picture");
  app.add_option(
         "--mqtt", command.mqtt,
         "Publish events and counts to this broker, also for Home Assistant; env:NAME and @FILE do too")
      ->type_name("mqtt://[USER:PASSWORD@]HOST[:PORT][/PREFIX]");
  CLI::Option* snapshots =
      app.add_option("--snapshots", command.snapshots, "Save each track's best picture into this folder");
  app.add_option("--snapshots-mb", command.snapshot_megabytes,
                 "The most megabytes of snapshots; the oldest go first")
      ->check(CLI::Range(0.01, 1e9))
      ->needs(snapshots);
}

// What all cameras share.
struct CountSetup {
  const CountCommand& command;
  std::vector<Shape> lines, zones;
  double period;
  std::shared_ptr<Log> csv;
  std::shared_ptr<SnapshotFolder> snapshots;
  std::optional<Broker> broker;

  static std::string name_of(const Input& input) { return input.camera.value_or("camera1"); }

  // CAMERA/NAME is for that camera alone.
  std::vector<Shape> for_camera(const std::vector<Shape>& shapes, const std::string& camera) const {
    std::set<std::string> cameras;
    for (const Input& input : command.job.inputs) cameras.insert(name_of(input));
    std::vector<Shape> own;
    for (const Shape& shape : shapes) {
      const auto owns = [&](const std::string& name) { return shape.name.starts_with(name + "/"); };
      if (shape.name.find('/') == std::string::npos) {
        own.push_back(shape);
      } else if (owns(camera)) {
        own.emplace_back(shape).name.erase(0, camera.size() + 1);
      } else if (std::ranges::none_of(cameras, owns)) {
        throw Error(fmt::format(R"("{}" is for a camera called "{}", but the cameras are: {})", shape.name,
                                shape.name.substr(0, shape.name.rfind('/')), fmt::join(cameras, ", ")));
      }
    }
    return own;
  }

  // Of several cameras, each adds its name to the file's.
  Path for_camera(Path file, const std::string& camera) const {
    if (file.empty() || command.job.inputs.size() == 1 || !command.job.is_live()) return file;
    return file.replace_filename(file.stem().string() + "-" + safe_name(camera) + file.extension().string());
  }

  // There is nothing to count yet, or no end to wait for.
  bool only_previews() const {
    const bool other_outputs =
        csv || snapshots || broker || !command.heatmap.empty() || !command.job.log.empty();
    return !command.preview.empty() && !other_outputs &&
           (command.job.is_live() || (lines.empty() && zones.empty()));
  }
};

class Count : public Task {
 public:
  Count(const CountSetup& setup, const Input& first)
      : setup_(setup),
        camera_(first.camera),
        name_(CountSetup::name_of(first)),
        preview_(setup.for_camera(setup.command.preview, name_)),
        heatmap_file_(setup.for_camera(setup.command.heatmap, name_)),
        detector_(load_model(setup.command.model), setup.command.scan) {
    counter_.configure(setup.for_camera(setup.lines, name_), setup.for_camera(setup.zones, name_),
                       setup.command.anchor);
    counter_.list_labels(detector_.labels());
    if (setup.csv) periods_.emplace(setup.csv, setup.period);
    if (setup.snapshots) snapshots_.emplace(setup.snapshots);
    if (setup.broker) alerts_.emplace(*setup.broker, name_, first);
  }

  void name_inputs(OutputGuard& guard) const override {
    guard.reads_model(setup_.command.model).writes_document(setup_.command.csv, OutputKind::kPeriods);
  }
  void name_outputs(OutputGuard& guard) const override {
    for (const Path& file : {preview_, heatmap_file_}) {
      if (file.empty()) continue;
      require_picture_name(file);
      require_writable(file);
      guard.writes_media(file);
    }
  }
  bool needs_color() const override { return detector_.needs_color() || !preview_.empty() || snapshots_; }
  bool is_done() const override { return previewed_ && setup_.only_previews(); }

  void begin() override { tracker_.reset(); }

  void analyze(JobFrame& frame, Log& log) override {
    if (frame.is_first()) begin_input();
    counter_.set_frame_size(frame.record.width, frame.record.height);
    if (!preview_.empty() && !std::exchange(previewed_, true)) {
      publish_picture(preview_, preview_of(frame, counter_.counts()));
      fmt::print(stderr, "Wrote {}. The frame is {}x{}.\n", preview_.string(), frame.record.width,
                 frame.record.height);
    }
    if (is_done()) return;
    const std::vector<Detection> objects = track(tracker_, find_in(frame, detector_, {}), frame);
    const bool changed = counter_.update(objects, frame.time, frame.is_picture);
    for (const CountEvent& event : counter_.counts().events) log.write(to_json(event, frame.record));
    if (periods_) periods_->update(frame, counter_.counts());
    if (alerts_) alerts_->update(frame.record, counter_.counts(), changed);
    if (snapshots_) snapshots_->update(frame, objects);
    if (!heatmap_file_.empty()) add_to_heatmap(frame, objects);
  }

  void wait() override {
    if (periods_) periods_->pass_time(clock_seconds());
    if (alerts_) alerts_->mark_away();
    if (snapshots_) snapshots_->save_all();
  }

  void end(Log& log) override {
    if (is_done()) return;
    log.write(to_json(counter_.counts(), camera_));
    if (periods_) periods_->flush();
    if (snapshots_) snapshots_->save_all();
    if (!heatmap_file_.empty()) publish_picture(heatmap_file_, heatmap_.picture());
  }

 private:
  void begin_input() {
    tracker_ = Tracker();
    counter_.forget_tracks();
    if (snapshots_) snapshots_->save_all();
  }

  // A camera's job has no end, so its heatmap is written as it goes.
  void add_to_heatmap(const JobFrame& frame, std::span<const Detection> objects) {
    constexpr double kSecondsApart = 60;
    heatmap_.add(frame, objects);
    if (!frame.clock || frame.time < heatmap_time_ + kSecondsApart) return;
    heatmap_time_ = frame.time;
    publish_picture(heatmap_file_, heatmap_.picture());
  }

  const CountSetup& setup_;
  const std::optional<std::string> camera_;
  const std::string name_;
  const Path preview_, heatmap_file_;
  Detector detector_;
  Tracker tracker_;
  Counter counter_;
  bool previewed_ = false;
  Heatmap heatmap_;
  double heatmap_time_ = 0;
  std::optional<Periods> periods_;
  std::optional<Snapshots> snapshots_;
  std::optional<Alerts> alerts_;
};

int run(const CountCommand& given) {
  CountCommand command = given;
  if (given.model.empty()) command.model = bundled_model_for(given.scan.labels);
  CountSetup setup{command, parse_lines(fmt::format("{}", fmt::join(command.lines, ";"))),
                   parse_zones(fmt::format("{}", fmt::join(command.zones, ";"))),
                   parse_period(command.every)};
  if (setup.lines.empty() && setup.zones.empty() && command.preview.empty() && command.heatmap.empty() &&
      command.snapshots.empty())
    throw Error("give a --line or a --zone to count at; --preview FILE.png draws a grid to place them by");
  if (!command.mqtt.empty()) setup.broker.emplace(command.mqtt, command.job.ca_file);
  if (!command.csv.empty())
    setup.csv = std::make_shared<Log>(command.csv, command.job.is_live(), Periods::heading());
  if (!command.snapshots.empty())
    setup.snapshots = std::make_shared<SnapshotFolder>(
        command.snapshots, static_cast<uintmax_t>(1e6 * command.snapshot_megabytes));
  return run_job(command.job, [&](const Input& first) { return std::make_unique<Count>(setup, first); });
}

}  // namespace

void add_count(CLI::App& app) {
  add_command<CountCommand>(
      app, "count", "Count objects across lines and in zones: a line of JSON for each event, then the totals",
      declare, run);
}

}  // namespace subcat::tool
