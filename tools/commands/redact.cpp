#include <fmt/format.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "gst/hiding.h"
#include "output/pending_file.h"
#include "report/review_page.h"
#include "subcat/error.h"
#include "subcat/redactor.h"

namespace subcat::tool {
namespace {

struct RedactCommand {
  JobOptions job = {.progress = true};
  std::vector<std::string> models;
  std::vector<std::string> labels;
  RedactionMethod method = RedactionMethod::kPixelate;
  Path review;
};

void declare(CLI::App& app, RedactCommand& command) {
  add_inputs(app, command.job);
  add_copy(app, command.job, "The redacted copy: a file for one input, else a folder")->required();
  add_repeated(app, "--model", command.models,
               "A file, or the name of a bundled model; may be repeated. By default, the bundled ones that "
               "have the labels");
  add_repeated(app, "--label", command.labels,
               "What to hide; may be repeated. By default faces, or all that a --model finds");
  add_choice<RedactionMethod>(app, "--method", command.method,
                              {{"pixelate", RedactionMethod::kPixelate},
                               {"blur", RedactionMethod::kBlur},
                               {"fill", RedactionMethod::kFill}},
                              "How objects are hidden; fill is black")
      ->default_str("pixelate");
  app.add_option("--review", command.review,
                 "Write a page with the least certain moments, as redacted frames");
}

class Redact : public Task {
 public:
  explicit Redact(const RedactCommand& command)
      : command_(command), redactor_(command.models, command.labels) {}

  void name_inputs(OutputGuard& guard) const override {
    for (const std::string& model : command_.models) guard.reads_model(model);
  }
  void name_outputs(OutputGuard& guard) const override {
    guard.writes_document(command_.review, OutputKind::kPage);
  }
  bool needs_color() const override { return redactor_.needs_color(); }
  double lookahead() const override { return Redactor::kLookahead; }

  void begin() override { redactor_.break_tracks(); }
  void analyze(JobFrame& frame, Log& /*log*/) override {
    if (frame.is_first()) redactor_.begin();
    redactor_.analyze(frame.view, frame.time, frame.is_picture);
  }

  void paint(gst::MappedFrame& copy, const Record& record, double time) override {
    const auto [areas, doubt] = redactor_.decide();
    gst::hide(copy.get(), areas, command_.method);
    if (!command_.review.empty()) review_.offer(copy, record, time, doubt);
  }

  void end(Log& /*log*/) override {
    const std::string summary = redactor_.summary();
    fmt::print(stderr, "{}\n", summary);
    if (command_.review.empty()) return;
    publish_file(command_.review, review_.page(summary));
    if (command_.job.inputs.size() == 1) return;
    for (const auto& [number, source] : review_.shown_inputs())
      fmt::print(stderr, "Input {} of the review is {}\n", number, source);
  }

 private:
  const RedactCommand& command_;
  Redactor redactor_;
  Review review_;
};

int run(const RedactCommand& command) {
  if (command.job.output.empty()) throw Error("the output's name is empty");
  return run_job(command.job, [&](const Input& /*first*/) { return std::make_unique<Redact>(command); });
}

}  // namespace

void add_redact(CLI::App& app) {
  add_command<RedactCommand>(
      app, "redact",
      "Copy pictures and videos with their faces, or other objects, hidden and their metadata dropped",
      declare, run);
}

}  // namespace subcat::tool
