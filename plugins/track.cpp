// gst-launch-1.0 v4l2src ! subcatdetect ! subcattrack ! subcatoverlay ! videoconvert ! autovideosink
#include "elements.h"
#include "meta/geometry.h"
#include "meta/publishing.h"
#include "subcat/tracker.h"

namespace subcat::gst {
namespace {

constexpr IntProperty kMaxCoast{"max-coast",
                                "Milliseconds for which a missed object is reported at its predicted place",
                                static_cast<int>(1000 * TrackerOptions().max_coast)};
constexpr IntProperty kMaxLost{"max-lost", "Milliseconds for which a missed object can get its id back",
                               static_cast<int>(1000 * TrackerOptions().max_lost)};

class Track : public Element {
 public:
  using Element::Element;

  void discontinue() override { trackers_.clear(); }

  bool process(const Frame& frame) override {
    bool any = false;
    for (Analysis& analysis : results_of(frame.buffer).analyses) {
      if (analysis.raw) continue;
      any = true;
      const auto mapping = find_mapping(frame, analysis.source);
      if (!mapping) {
        warn(kLostBoxes);
        continue;
      }
      Tracker& tracker = trackers_.try_emplace(analysis.source, TrackerOptions(), last_id_).first->second;
      tracker.set_options({get(kMaxCoast) / 1000.0, get(kMaxLost) / 1000.0});
      if (analysis.timing.has_result()) tracker.update(analysis.detections, frame.time - analysis.timing.age);
      // While a result is on its way, the tracks must stay at a time before the frame that it describes.
      const bool same_pixels =
          mapping->analyzed_width == frame.info.width && mapping->analyzed_height == frame.info.height;
      if (same_pixels && !analysis.timing.pending) {
        tracker.follow(MappedFrame(frame.buffer, frame.info, GST_MAP_READ).view(), frame.time);
      }
      analysis.tracked = true;
      publish_objects(frame, analysis,
                      tracker.objects_at(frame.time, mapping->analyzed_width, mapping->analyzed_height));
    }
    if (!any) warn("there are no detections to track: put subcatdetect upstream");
    publish_summary(frame);
    return true;
  }

 private:
  std::shared_ptr<int64_t> last_id_ = std::make_shared<int64_t>(0);
  std::map<uint64_t, Tracker> trackers_;  // By source.
};

}  // namespace

ElementClass track_class() {
  return {"subcattrack",
          "GstSubcatTrack",
          "Object tracker",
          "Filter/Analyzer/Video",
          "Gives detections stable ids, and predicts their boxes on frames that were not analysed",
          specs(kMaxCoast, kMaxLost),
          create<Track>};
}

}  // namespace subcat::gst
