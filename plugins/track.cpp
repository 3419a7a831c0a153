// gst-launch-1.0 v4l2src ! subcatdetect ! subcattrack ! subcatoverlay ! videoconvert ! autovideosink
#include <map>

#include "base/element.h"
#include "base/neighbours.h"
#include "gst/upright.h"
#include "meta/foreign.h"
#include "meta/geometry.h"
#include "meta/publishing.h"
#include "subcat/tracker.h"

namespace subcat::gst {
namespace {

struct TrackSettings {
  int max_coast = static_cast<int>(1000 * TrackerOptions().max_coast);
  int max_lost = static_cast<int>(1000 * TrackerOptions().max_lost);
};

// The tracks of one detector, in the pixels of the picture that it analyses.
struct Tracks {
  Tracker tracker;
  std::map<int64_t, TrackLife> lives;

  void advance(const Frame& frame, Analysis& analysis, const Mapping& mapping) {
    const Origin& origin = analysis.origin;
    // While a result is on its way, the tracks must stay at a time before the frame that it describes.
    const bool in_step = mapping == frame.picture && !origin.pending;
    const bool own = in_step && origin.result == Timing::Result::kOwn;
    if (origin.has_result() && !own) tracker.update(analysis.detections, frame.time - origin.age);
    if (in_step) {
      const MappedFrame mapped = frame.map(GST_MAP_READ);
      const OwnedFrame turned =
          mapping.is_identity() ? OwnedFrame() : upright_copy(mapped.view(), mapping, own);
      const FrameView picture = mapping.is_identity() ? mapped.view() : turned.view();
      own ? tracker.update(analysis.detections, picture, frame.time) : tracker.follow(picture, frame.time);
    }
    const std::vector<Detection> objects = tracker.objects_at(frame.time, mapping.width, mapping.height);
    analysis.tracked = true;
    publish_objects(frame, analysis, objects);

    for (const Detection& object : objects) {
      const GstClockTime seen = origin.moment.running_time;
      if (!object.predicted) lives.try_emplace(object.track, TrackLife{seen}).first->second.last_seen = seen;
    }
    for (auto& [id, life] : lives) life.lost = !tracker.holds(id);
    analysis.lives = lives;
    std::erase_if(lives, [](const auto& entry) { return entry.second.lost; });
  }
};

class Track {
 public:
  bool process(const Frame& frame, const TrackSettings& settings) {
    if (frame.discontinuous) sources_.clear();
    foreign_.adopt(frame);
    bool any = false;
    for (Analysis& analysis : results_of(frame.buffer).analyses) {
      const auto mapping = find_mapping(frame, analysis.source);
      if (analysis.raw || !mapping) continue;
      any = true;
      Tracks& tracks = sources_.try_emplace(analysis.source, Tracks{Tracker({}, last_id_)}).first->second;
      tracks.tracker.set_options({settings.max_coast / 1000.0, settings.max_lost / 1000.0});
      tracks.advance(frame, analysis, *mapping);
    }
    if (const std::string loss = explain_loss(frame);
        !loss.empty() || (!any && !may_have_other_detector(frame.element)))
      frame.warn(loss.empty() ? "there are no detections to track: put subcatdetect upstream" : loss);
    publish_summary(frame);
    return true;
  }

 private:
  std::shared_ptr<int64_t> last_id_ = std::make_shared<int64_t>(0);
  std::map<uint64_t, Tracks> sources_;
  ForeignBoxes foreign_;
};

}  // namespace
}  // namespace subcat::gst

G_DECLARE_FINAL_TYPE(GstSubcatTrack, gst_subcat_track, GST, SUBCAT_TRACK, GstSubcatFilter)
struct _GstSubcatTrack {
  GstSubcatFilter parent;
  subcat::gst::Element<subcat::gst::TrackSettings, subcat::gst::Track> element;
};
G_DEFINE_TYPE(GstSubcatTrack, gst_subcat_track, GST_TYPE_SUBCAT_FILTER)
GST_ELEMENT_REGISTER_DEFINE(subcattrack, "subcattrack", GST_RANK_NONE, gst_subcat_track_get_type())

static void gst_subcat_track_init(GstSubcatTrack* self) { std::construct_at(&self->element); }

static void gst_subcat_track_class_init(GstSubcatTrackClass* klass) {
  using namespace subcat::gst;
  ElementClass<GstSubcatTrack> type(
      klass, "Object tracker", "Filter/Analyzer/Video",
      "Gives detections stable ids, and predicts their boxes on frames that were not analysed");
  type.add("max-coast", &TrackSettings::max_coast,
           "Milliseconds for which a missed object is reported at its predicted place");
  type.add(
      "max-lost", &TrackSettings::max_lost,
      "Milliseconds for which a missed object can get its id back; up to 40 times that if it stood still");
}
