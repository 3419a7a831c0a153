// gst-launch-1.0 -q filesrc location=in.avi ! decodebin ! subcatdetect raw=true ! subcatcalibrate !
// subcatjson ! fakesink
#include <fmt/core.h>

#include "base/merge_properties.h"
#include "base/model_slot.h"
#include "elements.h"

namespace subcat::gst {
namespace {

constexpr StringProperty kSigmoidModel{
    "model",
    "A recalibrated copy of the detector's model, whose sigmoids to use (empty = the detector's own)"};

std::shared_ptr<const Model> load_if_named(const std::string& name) {
  return name.empty() ? nullptr : load_model(name);
}

// Sigmoids mean nothing for the scores of other templates.
bool has_same_templates(const Model& a, const Model& b) {
  return std::equal(a.mixtures.begin(), a.mixtures.end(), b.mixtures.begin(), b.mixtures.end(),
                    [](const Mixture& x, const Mixture& y) {
                      return x.label == y.label && std::equal(x.subcategories.begin(), x.subcategories.end(),
                                                              y.subcategories.begin(), y.subcategories.end(),
                                                              [](const Subcategory& s, const Subcategory& t) {
                                                                return s.root == t.root;
                                                              });
                    });
}

class Calibrate : public Element {
 public:
  using Element::Element;

  void configure(std::string_view changed) override {
    if (changed.empty() || changed == kSigmoidModel.name)
      model_.keep(model_.open(get(kSigmoidModel), changed));
  }

  bool process(const Frame& frame) override {
    bool any_raw = false;
    bool any_result = false;
    for (Analysis& analysis : results_of(frame.buffer).analyses) {
      if (!analysis.raw) continue;
      any_raw = true;
      any_result |= analysis.timing.has_result();
      settle(frame, analysis, *sigmoids_for(analysis.model),
             {get(kThreshold), get(kIouThreshold), get(kMaxDetections)});
    }
    if (!any_raw) {
      warn("there are no candidates to calibrate: put subcatdetect raw=true upstream");
      return true;
    }
    const Summary summary = publish_summary(frame);
    if (summary.boxes_lost) warn(kLostBoxes);
    if (any_result && get(kPostMessages)) post_record(transform(), "subcat-objects", frame, summary.record);
    return true;
  }

 private:
  // A mismatch is an error at the start. Later it is a model being swapped, which must not stop the stream.
  std::shared_ptr<const Model> sigmoids_for(const std::shared_ptr<const Model>& detector) {
    const auto own = model_.current();
    if (own && (fitting_ == std::pair(own, detector) || has_same_templates(*own, *detector))) {
      fitting_ = {own, detector};
    } else if (own) {
      const std::string problem =
          fmt::format("{}: its templates are not those of the detector's model", get(kSigmoidModel));
      if (!fitting_.first) throw Error(problem);
      warn(problem);
    } else {
      fitting_ = {detector, detector};
    }
    return fitting_.second == detector ? fitting_.first : detector;
  }

  ModelSlot<Model> model_{load_if_named};
  std::pair<std::shared_ptr<const Model>, std::shared_ptr<const Model>>
      fitting_;  // Sigmoids, and whom they fit.
};

}  // namespace

ElementClass calibrate_class() {
  return {"subcatcalibrate",
          "GstSubcatCalibrate",
          "Subcategory score calibrator",
          "Filter/Analyzer/Video",
          "Turns the raw candidates of subcatdetect into confidences, then thresholds and merges them",
          specs(kSigmoidModel, kThreshold, kIouThreshold, kMaxDetections, kPostMessages),
          create<Calibrate>};
}

}  // namespace subcat::gst
