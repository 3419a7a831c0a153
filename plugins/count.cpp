// gst-launch-1.0 -q v4l2src ! subcatdetect ! subcattrack ! subcatcount lines=door:320,0,320,480
//   ! subcatjson ! fakesink
#include <algorithm>
#include <array>
#include <tuple>

#include "base/element.h"
#include "base/neighbours.h"
#include "meta/foreign.h"
#include "meta/publishing.h"

namespace subcat::gst {
namespace {

struct CountSettings {
  std::string line_text;
  std::string zone_text;
  Anchor anchor = Anchor::kCenter;
  bool post_messages = true;

  std::vector<Shape> lines;
  std::vector<Shape> zones;

  void prepare(std::string_view /*changed*/) {
    lines = parse_lines(line_text);
    zones = parse_zones(zone_text);
  }
};

class Count {
 public:
  bool process(const Frame& frame, const CountSettings& settings) {
    if (const Setup setup(settings.lines, settings.zones, settings.anchor, frame.picture.down());
        setup != setup_) {
      counter_.configure(settings.lines, settings.zones, settings.anchor, frame.picture.down());
      setup_ = setup;
    }
    if (frame.discontinuous) counter_.forget_tracks();
    counter_.set_frame_size(frame.info.width, frame.info.height);
    const bool awaiting_others =
        results_of(frame.buffer).analyses.empty() && may_have_other_detector(frame.element);
    foreign_.adopt(frame, awaiting_others);
    Summary seen = summarize(frame);
    const std::string loss = explain_loss(frame);
    if (!seen.record.objects)
      throw Error(loss.empty() ? "there is nothing to count: put subcatdetect upstream" : loss);
    if (!loss.empty()) frame.warn(loss);
    Results& results = results_of(frame.buffer);
    const bool tracked = std::ranges::any_of(results.analyses, &Analysis::tracked);
    if (!settings.lines.empty() && !tracked && !seen.boxes_lost &&
        !(awaiting_others && seen.record.objects->empty()))
      throw Error("lines need tracked objects: put subcattrack before subcatcount");

    std::vector<Detection>& objects = *seen.record.objects;
    objects.insert(objects.end(), seen.unreported.begin(), seen.unreported.end());
    bool changed = frame.index == 0;
    // A frame that says nothing about objects does not say that the zones are empty.
    const bool updated = seen.record.analyzed || (tracked && !seen.boxes_lost);
    if (updated) changed |= counter_.update(objects, frame.time);
    if (!results.counts) results.counts.emplace();
    const Counts& own = counter_.counts();
    results.counts->lines.insert(results.counts->lines.end(), own.lines.begin(), own.lines.end());
    results.counts->zones.insert(results.counts->zones.end(), own.zones.begin(), own.zones.end());
    if (updated)
      results.counts->events.insert(results.counts->events.end(), own.events.begin(), own.events.end());
    const Record record = publish_summary(frame);
    if (changed && settings.post_messages) announcer_.post("subcat-count", frame, record);
    return true;
  }

 private:
  using Setup = std::tuple<std::vector<Shape>, std::vector<Shape>, Anchor, Point>;
  Setup setup_;
  Counter counter_;
  ForeignBoxes foreign_;
  Announcer announcer_;
};

constexpr std::array kAnchors = {choice(Anchor::kCenter, "center", "The centre of the box"),
                                 choice(Anchor::kBottom, "bottom", "The middle of its bottom edge"),
                                 GEnumValue{}};

}  // namespace
}  // namespace subcat::gst

G_DECLARE_FINAL_TYPE(GstSubcatCount, gst_subcat_count, GST, SUBCAT_COUNT, GstSubcatFilter)
struct _GstSubcatCount {
  GstSubcatFilter parent;
  subcat::gst::Element<subcat::gst::CountSettings, subcat::gst::Count> element;
};
G_DEFINE_TYPE(GstSubcatCount, gst_subcat_count, GST_TYPE_SUBCAT_FILTER)
GST_ELEMENT_REGISTER_DEFINE(subcatcount, "subcatcount", GST_RANK_NONE, gst_subcat_count_get_type())

static void gst_subcat_count_init(GstSubcatCount* self) { std::construct_at(&self->element); }

static void gst_subcat_count_class_init(GstSubcatCountClass* klass) {
  using namespace subcat::gst;
  ElementClass<GstSubcatCount> type(klass, "Line and zone counter", "Filter/Analyzer/Video",
                                    "Counts tracked objects across lines, and objects in zones");
  type.add("lines", &CountSettings::line_text,
           "Lines to count crossings of, in pixels or as 50%, as name:x1,y1,x2,y2;... "
           "Forward is left to right across a line drawn downward");
  type.add("zones", &CountSettings::zone_text,
           "Polygons to count objects in, in pixels or as 50%, as name:x,y,x,y,x,y;...");
  type.add_choice("anchor", &CountSettings::anchor, "The point of a box that is counted",
                  g_enum_register_static("GstSubcatAnchor", kAnchors.data()));
  type.add("post-messages", &CountSettings::post_messages, kPostMessagesBlurb);
}
