// gst-launch-1.0 -q v4l2src ! subcatdetect raw=true ! subcatcalibrate ! subcatjson ! fakesink
#include <algorithm>

#include "base/element.h"
#include "base/nms.h"

namespace subcat::gst {
namespace {

struct CalibrateSettings : NmsOptions {
  std::string model_name;
  bool post_messages = true;

  std::shared_ptr<const Model> model;

  void prepare(std::string_view changed) {
    if (is_model_due(changed)) model = model_name.empty() ? nullptr : open_model(load_model, model_name);
  }
};

// Sigmoids mean nothing for the scores of other templates, or on other features.
bool has_same_templates(const Model& a, const Model& b) {
  return std::ranges::equal(a.mixtures, b.mixtures, [](const Mixture& x, const Mixture& y) {
    return x.label == y.label && x.backend == y.backend && x.extractor == y.extractor &&
           std::ranges::equal(x.subcategories, y.subcategories, {}, &Subcategory::root, &Subcategory::root);
  });
}

class Calibrate {
 public:
  bool process(const Frame& frame, const CalibrateSettings& settings) {
    bool any_raw = false;
    bool any_result = false;
    for (Analysis& analysis : results_of(frame.buffer).analyses) {
      if (!analysis.raw) continue;
      any_raw = true;
      any_result |= analysis.origin.has_result();
      analysis.model = sigmoids_for(analysis.model, frame, settings);
      analysis.detections = calibrate(*analysis.model, analysis.candidates,
                                      for_redaction(static_cast<const NmsOptions&>(settings)));
      settle(frame, analysis, settings);
    }
    const std::string loss = explain_loss(frame);
    if (!loss.empty()) frame.warn(loss);
    if (!any_raw) {
      if (loss.empty())
        frame.warn("there are no candidates to calibrate: put subcatdetect raw=true upstream");
      return true;
    }
    const Record record = publish_summary(frame);
    if (any_result && settings.post_messages) announcer_.post("subcat-objects", frame, record);
    return true;
  }

 private:
  using ModelPtr = std::shared_ptr<const Model>;

  // A mismatch is an error at the start. Later it is a model being swapped, which must not stop the stream.
  ModelPtr sigmoids_for(const ModelPtr& detector, const Frame& frame, const CalibrateSettings& settings) {
    const ModelPtr& own = settings.model ? settings.model : detector;
    if (own == detector || fitting_ == std::pair(own, detector) || has_same_templates(*own, *detector)) {
      fitting_ = {own, detector};
    } else {
      const std::string problem =
          settings.model_name + ": its templates are not those of the detector's model";
      if (!fitting_.first) throw Error(problem);
      frame.warn(problem);
    }
    return fitting_.second == detector ? fitting_.first : detector;
  }

  std::pair<ModelPtr, ModelPtr> fitting_;  // Sigmoids, and whom they fit.
  Announcer announcer_;
};

}  // namespace
}  // namespace subcat::gst

G_DECLARE_FINAL_TYPE(GstSubcatCalibrate, gst_subcat_calibrate, GST, SUBCAT_CALIBRATE, GstSubcatFilter)
struct _GstSubcatCalibrate {
  GstSubcatFilter parent;
  subcat::gst::Element<subcat::gst::CalibrateSettings, subcat::gst::Calibrate> element;
};
G_DEFINE_TYPE(GstSubcatCalibrate, gst_subcat_calibrate, GST_TYPE_SUBCAT_FILTER)
GST_ELEMENT_REGISTER_DEFINE(subcatcalibrate, "subcatcalibrate", GST_RANK_NONE,
                            gst_subcat_calibrate_get_type())

static void gst_subcat_calibrate_init(GstSubcatCalibrate* self) { std::construct_at(&self->element); }

static void gst_subcat_calibrate_class_init(GstSubcatCalibrateClass* klass) {
  using namespace subcat::gst;
  ElementClass<GstSubcatCalibrate> type(
      klass, "Subcategory score calibrator", "Filter/Analyzer/Video",
      "Turns the raw candidates of subcatdetect into confidences, then thresholds and merges them");
  type.add("model", &CalibrateSettings::model_name,
           "A recalibrated copy of the detector's model, whose sigmoids to use (empty = the detector's own)");
  add_nms_properties(type);
  type.add("post-messages", &CalibrateSettings::post_messages, kPostMessagesBlurb);
}
