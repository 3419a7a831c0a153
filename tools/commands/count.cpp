#include <fmt/format.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "subcat/error.h"
#include "support/tally.h"
#include "support/tracking.h"

namespace subcat::tool {
namespace {

struct CountCommand {
  JobOptions job;
  std::string model = "person";
  ScanOptions scan;
  std::vector<std::string> lines;
  std::vector<std::string> zones;
};

void declare(CLI::App& app, CountCommand& command) {
  add_inputs(app, command.job);
  add_repeated(app, "--line", command.lines,
               "A line to count crossings of, in pixels; may be repeated. Forward is left to right across a "
               "line drawn downward")
      ->type_name("NAME:X1,Y1,X2,Y2");
  add_repeated(app, "--zone", command.zones, "A polygon to count objects in, in pixels; may be repeated")
      ->type_name("NAME:X,Y,X,Y,X,Y...");
  add_model(app, command.model);
  add_scan(app, command.scan);
  add_log(app, command.job);
}

class Count : public Task {
 public:
  Count(const CountCommand& command, const std::vector<Shape>& lines, const std::vector<Shape>& zones)
      : command_(command),
        detector_(load_model(command.model), command.scan),
        tally_(lines, zones, detector_.labels()) {}

  std::vector<std::string> models() const override { return {command_.model}; }
  bool needs_color() const override { return detector_.needs_color(); }

  void begin() override {
    tracker_ = Tracker();
    tally_.forget_tracks();
  }

  void analyze(JobFrame& frame, Log& log) override {
    const Detections found = calibrate(*detector_.model(), detector_.scan(frame.view), {.max_detections = 0});
    for (const std::string& event : tally_.update(track(tracker_, found, frame), frame.time, frame.record))
      log.write(event);
  }

  void end(Log& log) override { log.write(tally_.totals()); }

 private:
  const CountCommand& command_;
  Detector detector_;
  Tracker tracker_;
  Tally tally_;
};

int run(const CountCommand& command) {
  const std::vector<Shape> lines = parse_lines(fmt::format("{}", fmt::join(command.lines, ";")));
  const std::vector<Shape> zones = parse_zones(fmt::format("{}", fmt::join(command.zones, ";")));
  if (lines.empty() && zones.empty()) throw Error("give a --line or a --zone to count at");
  Count task(command, lines, zones);
  return run_job(command.job, task);
}

}  // namespace

void add_count(CLI::App& app) {
  add_command<CountCommand>(
      app, "count", "Count objects across lines and in zones: a line of JSON for each event, then the totals",
      declare, run);
}

}  // namespace subcat::tool
