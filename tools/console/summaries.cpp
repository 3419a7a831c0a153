#include "console/summaries.h"

#include <fmt/format.h>

#include "console/console.h"
#include "subcat/train.h"

namespace subcat::tool {

void print_held_out(const Model& model) {
  fmt::print("{:<16} {:>3} {:>12} {:>10} {:>10} {:>7}\n", "label", "K", "held-out AP", "threshold",
             "precision", "recall");
  for (const Mixture& mixture : model.mixtures) {
    fmt::print("{:<16} {:>3} ", mixture.label, mixture.subcategories.size());
    if (const auto result = train::recorded_held_out(mixture)) {
      fmt::print("{:>12.1f} {:>10.2f} {:>9.0f}% {:>6.0f}%\n", result->average_precision, mixture.threshold,
                 100 * result->operating_point.precision, 100 * result->operating_point.recall);
    } else {
      fmt::print("{:>12} {:>10.2f}\n", "not measured", mixture.threshold);
    }
  }
  for (const Mixture& mixture : model.mixtures) {
    const auto reason = train::recorded_reason_for_no_figures(mixture);
    if (!reason) continue;
    fmt::print(
        "Any figure would flatter it, as {}. To measure it, label other pictures and run subcat eval.\n",
        *reason);
    break;
  }
  if (const auto alarms = train::recorded_false_alarms(model.mixtures[0])) {
    fmt::print("False alarms: {:.0f} per 100 {} that it was not trained on ({} tried).\n",
               alarms->per_hundred,
               alarms->synthesized ? "synthesised backgrounds" : "of your pictures without objects",
               alarms->pictures);
  }
}

void note_useless_labels(const Model& model) {
  std::vector<std::string> useless;
  for (const Mixture& mixture : model.mixtures) {
    if (train::finds_nothing(mixture)) useless.push_back(mixture.label);
  }
  if (useless.empty()) return;
  report_error(fmt::format("the model finds nothing of {} in pictures that it was not trained on. Check the "
                           "boxes, or add more pictures",
                           fmt::join(useless, ", "))
                   .c_str());
}

void print_how_to_run(const char* element, const Path& model) {
  // A bare name would be taken for a bundled model's once the file has moved.
  const std::string path = model.has_extension() || model.has_parent_path() ? model : "." / model;
  fmt::print(
      "Wrote {}. Try it on a camera:\n  gst-launch-1.0 v4l2src ! videoconvert ! {} {} ! subcatoverlay ! "
      "videoconvert ! autovideosink\n",
      model.string(), element, launch_word("model", path));
}

}  // namespace subcat::tool
