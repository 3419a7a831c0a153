// gst-launch-1.0 -q filesrc location=in.avi ! decodebin ! subcatdetect ! subcattrack
//   ! subcatcount lines="door:384,0,384,576" ! subcatjson ! fakesink
#include "elements.h"
#include "meta/publishing.h"

namespace subcat::gst {
namespace {

constexpr StringProperty kLines{"lines",
                                "Lines to count crossings of, in pixels, as name:x1,y1,x2,y2;... "
                                "Forward is left to right across a line drawn downward"};
constexpr StringProperty kZones{"zones", "Polygons to count objects in, in pixels, as name:x,y,x,y,x,y;..."};
constexpr std::array<GEnumValue, 3> kAnchors = {
    choice(Anchor::kCenter, "center", "The centre of the box"),
    choice(Anchor::kBottom, "bottom", "The middle of its bottom edge"), GEnumValue{}};
constexpr EnumProperty<Anchor> kAnchor{"anchor", "The point of a box that is counted", Anchor::kCenter,
                                       "GstSubcatAnchor", kAnchors.data()};

class Count : public Element {
 public:
  using Element::Element;

  void configure(std::string_view changed) override {
    if (changed == kPostMessages.name) return;
    auto lines = parse_lines(get(kLines));
    auto zones = parse_zones(get(kZones));
    const std::lock_guard lock(mutex_);
    counter_.configure(std::move(lines), std::move(zones), get(kAnchor));
  }

  void discontinue() override {
    const std::lock_guard lock(mutex_);
    counter_.forget_tracks();
  }

  bool process(const Frame& frame) override {
    const Summary seen = summarize(frame);
    if (seen.boxes_lost) warn(kLostBoxes);
    Results& results = results_of(frame.buffer);
    const bool tracked = std::any_of(results.analyses.begin(), results.analyses.end(),
                                     [](const Analysis& analysis) { return analysis.tracked; });
    if (!seen.record.objects) throw Error("there is nothing to count: put subcatdetect upstream");
    bool changed = frame.index == 0;
    {
      const std::lock_guard lock(mutex_);
      if (!counter_.counts().lines.empty() && !tracked && !seen.boxes_lost) {
        throw Error("lines need tracked objects: put subcattrack before subcatcount");
      }
      // A frame that says nothing about objects does not say that the zones are empty.
      if (seen.record.analyzed || (tracked && !seen.boxes_lost))
        changed |= counter_.update(*seen.record.objects, frame.time);
      if (!results.counts) results.counts.emplace();
      const Counts& own = counter_.counts();
      results.counts->lines.insert(results.counts->lines.end(), own.lines.begin(), own.lines.end());
      results.counts->zones.insert(results.counts->zones.end(), own.zones.begin(), own.zones.end());
    }
    const Record record = publish_summary(frame).record;
    if (changed && get(kPostMessages)) post_record(transform(), "subcat-count", frame, record);
    return true;
  }

 private:
  std::mutex mutex_;  // Guards `counter_`.
  Counter counter_;
};

}  // namespace

ElementClass count_class() {
  return {"subcatcount",
          "GstSubcatCount",
          "Line and zone counter",
          "Filter/Analyzer/Video",
          "Counts tracked objects across lines, and objects in zones",
          specs(kLines, kZones, kAnchor, kPostMessages),
          create<Count>};
}

}  // namespace subcat::gst
