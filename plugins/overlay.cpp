// gst-launch-1.0 v4l2src ! subcatdetect ! subcatoverlay ! videoconvert ! autovideosink
#include "elements.h"
#include "gst/annotation.h"
#include "meta/results.h"

namespace subcat::gst {
namespace {

constexpr IntProperty kHold{"hold", "Milliseconds for which boxes stay on frames that were not analysed",
                            500};

class Overlay : public Element {
 public:
  using Element::Element;

  void discontinue() override { held_.clear(); }

  bool process(const Frame& frame) override {
    Summary summary = summarize(frame);
    if (summary.boxes_lost) {
      warn(kLostBoxes);
    } else if (summary.record.objects) {
      hold_boxes(frame, *summary.record.objects);
    }
    annotate(canvas_, summary.record);
    if (!canvas_.empty()) canvas_.blend_into(MappedFrame(frame.buffer, frame.info, GST_MAP_READWRITE).get());
    return true;
  }

 private:
  struct Held {
    double since = 0;
    std::vector<Detection> objects;
  };

  // Detectors deliver at their own pace, so each one's boxes are held apart.
  void hold_boxes(const Frame& frame, std::vector<Detection>& objects) {
    const double longest = get(kHold) / 1000.0;
    std::erase_if(held_, [&](const auto& entry) { return frame.time - entry.second.since > longest; });
    const std::vector<Detection> current = objects;
    for (const Analysis& analysis : results_of(frame.buffer).analyses) {
      if (analysis.tracked) continue;
      if (analysis.timing.has_result()) {
        Held& held = held_[analysis.source] = {frame.time};
        std::copy_if(current.begin(), current.end(), std::back_inserter(held.objects),
                     [&](const Detection& object) {
                       return std::count(analysis.labels.begin(), analysis.labels.end(), object.label) > 0;
                     });
      } else if (const auto held = held_.find(analysis.source); held != held_.end()) {
        objects.insert(objects.end(), held->second.objects.begin(), held->second.objects.end());
      }
    }
  }

  Canvas canvas_;
  std::map<uint64_t, Held> held_;  // By source.
};

}  // namespace

ElementClass overlay_class() {
  return {"subcatoverlay",
          "GstSubcatOverlay",
          "Result overlay",
          "Filter/Editor/Video",
          "Draws boxes, labels, tracks, counts and the scene on the video",
          specs(kHold),
          create<Overlay>};
}

}  // namespace subcat::gst
