// gst-launch-1.0 v4l2src ! subcatdetect ! subcatoverlay ! videoconvert ! autovideosink
#include <algorithm>
#include <map>

#include "base/element.h"
#include "gst/annotation.h"
#include "meta/foreign.h"

namespace subcat::gst {
namespace {

struct OverlaySettings {
  int hold = 500;
  int trails = 0;
};

class Overlay {
 public:
  bool process(const Frame& frame, const OverlaySettings& settings) {
    std::erase_if(held_, [&](const auto& entry) {
      return frame.discontinuous || frame.time - entry.second.since > settings.hold / 1000.0;
    });
    if (frame.discontinuous) trails_ = {};
    foreign_.adopt(frame);
    if (const std::string loss = explain_loss(frame); !loss.empty()) frame.warn(loss);
    Summary summary = summarize(frame);
    if (summary.record.objects && !summary.boxes_lost) hold_boxes(frame, *summary.record.objects);
    if (summary.record.objects) trails_.update(*summary.record.objects, frame.time, settings.trails / 1000.0);
    annotate(canvas_, std::move(summary.record), frame.picture, trails_);
    if (!canvas_.empty()) canvas_.blend_into(frame.map(GST_MAP_READWRITE).get());
    return true;
  }

 private:
  struct Held {
    double since = 0;
    std::vector<Detection> objects;
  };

  // Detectors deliver at their own pace, so each one's boxes are held apart.
  void hold_boxes(const Frame& frame, std::vector<Detection>& objects) {
    const std::vector<Detection> current = objects;
    for (const Analysis& analysis : results_of(frame.buffer).analyses) {
      if (analysis.tracked) continue;
      if (analysis.origin.has_result()) {
        Held& held = held_[analysis.source] = {frame.time};
        std::ranges::copy_if(current, std::back_inserter(held.objects), [&](const Detection& object) {
          return std::ranges::count(analysis.search->labels, object.label) > 0;
        });
      } else if (const auto held = held_.find(analysis.source); held != held_.end()) {
        objects.insert(objects.end(), held->second.objects.begin(), held->second.objects.end());
      }
    }
  }

  Canvas canvas_;
  Trails trails_;
  ForeignBoxes foreign_;
  std::map<uint64_t, Held> held_;  // By source.
};

}  // namespace
}  // namespace subcat::gst

G_DECLARE_FINAL_TYPE(GstSubcatOverlay, gst_subcat_overlay, GST, SUBCAT_OVERLAY, GstSubcatFilter)
struct _GstSubcatOverlay {
  GstSubcatFilter parent;
  subcat::gst::Element<subcat::gst::OverlaySettings, subcat::gst::Overlay> element;
};
G_DEFINE_TYPE(GstSubcatOverlay, gst_subcat_overlay, GST_TYPE_SUBCAT_FILTER)
GST_ELEMENT_REGISTER_DEFINE(subcatoverlay, "subcatoverlay", GST_RANK_NONE, gst_subcat_overlay_get_type())

static void gst_subcat_overlay_init(GstSubcatOverlay* self) { std::construct_at(&self->element); }

static void gst_subcat_overlay_class_init(GstSubcatOverlayClass* klass) {
  using namespace subcat::gst;
  ElementClass<GstSubcatOverlay> type(klass, "Result overlay", "Filter/Editor/Video",
                                      "Draws boxes, labels, tracks, counts and the scene on the video");
  type.add("hold", &OverlaySettings::hold,
           "Milliseconds for which boxes stay on frames that were not analysed");
  type.add("trails", &OverlaySettings::trails, "Milliseconds of each track's path to draw behind it");
}
