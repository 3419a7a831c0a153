// gst-launch-1.0 v4l2src ! subcatdetect ! subcatredact ! videoconvert ! autovideosink
#include <fmt/format.h>

#include <utility>

#include "elements.h"
#include "gst/hiding.h"
#include "meta/geometry.h"
#include "meta/pyramid_meta.h"
#include "meta/results.h"
#include "subcat/redaction.h"

namespace subcat::gst {
namespace {

constexpr ListProperty kRedactedLabels{{"labels", "Comma-separated labels to redact (empty = all)"}};
constexpr std::array<GEnumValue, 4> kMethods = {
    choice(RedactionMethod::kBlur, "blur", "A smooth wash of colour"),
    choice(RedactionMethod::kPixelate, "pixelate", "A few large blocks"),
    choice(RedactionMethod::kFill, "fill", "Black"), GEnumValue{}};
constexpr EnumProperty<RedactionMethod> kMethod{"method", "How objects are hidden",
                                                RedactionMethod::kPixelate, "GstSubcatRedactionMethod",
                                                kMethods.data()};
constexpr DoubleProperty kMargin{"margin", "Added on each side of a box, as a share of its size", 0.2, 0, 10};
constexpr IntProperty kMaxAge{
    "max-age",
    "Milliseconds for which earlier and tracked boxes may stand in for a frame's own result "
    "(0 = drop frames that have none)",
    0};

constexpr double kWalkingSpeed = 1.5;  // Sizes a second, by which an old box grows.

// It fails closed: a picture leaves only once every detector's result for it has been applied.
class Redact : public Element {
 public:
  using Element::Element;

  void discontinue() override {
    latest_.clear();
    waiting_.reset();
  }

  bool process(const Frame& frame) override {
    PyramidMeta::remove(frame.buffer);  // It holds the clear pixels.
    const std::vector<const Analysis*> analyses = relevant_analyses(frame);
    std::vector<Box> tracked;
    for (const Analysis* analysis : analyses) {
      const auto mapping = find_mapping(frame, analysis->source);
      if (!mapping) {
        warn(fmt::format("the whole picture is hidden, because {}", kLostBoxes));
        hide(MappedFrame(frame.buffer, frame.info, GST_MAP_READWRITE).get(),
             {{0, 0, kMaxFrameSide, kMaxFrameSide}}, RedactionMethod::kFill);
        return true;
      }
      remember(frame, *analysis, *mapping);
      for (const Published& object : analysis->objects) add_box(tracked, object.detection, *mapping);
    }
    // Equal timestamps do not make equal pictures, so an age of zero is not enough.
    const double max_age = get(kMaxAge) / 1000.0;
    const bool may_pass =
        max_age > 0 || std::all_of(analyses.begin(), analyses.end(), [](const Analysis* analysis) {
          return analysis->timing.result == Timing::Result::kOwn;
        });
    if (auto boxes = may_pass ? boxes_at(analyses, frame.time, max_age) : std::nullopt) {
      waiting_.reset();
      boxes->insert(boxes->end(), tracked.begin(), tracked.end());
      hide_all(frame, *boxes);
      return true;
    }
    return release_waiting(frame, analyses);
  }

 private:
  struct Latest {
    double time = 0;
    int64_t serial = 0;
    std::vector<Box> boxes;
  };
  struct Waiting {
    BufferPtr picture;
    GstVideoInfo info;
    std::map<uint64_t, int64_t> serials;  // The frame's number at each source.
  };

  bool is_wanted(const std::string& label) const {
    return labels_.empty() || std::count(labels_.begin(), labels_.end(), label) > 0;
  }

  std::vector<const Analysis*> relevant_analyses(const Frame& frame) {
    labels_ = get(kRedactedLabels);
    std::vector<const Analysis*> analyses;
    std::set<std::string> found;
    for (const Analysis& analysis : results_of(frame.buffer).analyses) {
      if (std::none_of(analysis.labels.begin(), analysis.labels.end(),
                       [&](const auto& l) { return is_wanted(l); })) {
        continue;
      }
      if (analysis.raw) throw Error("raw candidates cannot be redacted: put subcatcalibrate upstream");
      analyses.push_back(&analysis);
      found.insert(analysis.labels.begin(), analysis.labels.end());
    }
    for (const std::string& label : labels_) {
      if (!found.contains(label))
        throw Error(fmt::format("no subcatdetect upstream looks for \"{}\"", label));
    }
    if (analyses.empty()) throw Error("nothing says what to redact: put subcatdetect upstream");
    return analyses;
  }

  void add_box(std::vector<Box>& boxes, const Detection& object, const Mapping& mapping) const {
    if (is_wanted(object.label)) boxes.push_back(mapping(object.box));
  }

  void remember(const Frame& frame, const Analysis& analysis, const Mapping& mapping) {
    if (!analysis.timing.has_result()) return;
    Latest& latest = latest_[analysis.source] = {frame.time - analysis.timing.age, analysis.timing.serial};
    for (const Detection& object : analysis.detections.accepted) add_box(latest.boxes, object, mapping);
    for (const Detection& object : analysis.detections.weak) add_box(latest.boxes, object, mapping);
  }

  // What to hide in the picture taken at `time`; nothing if some detector has no result recent enough.
  std::optional<std::vector<Box>> boxes_at(const std::vector<const Analysis*>& analyses, double time,
                                           double max_age) {
    std::vector<Box> boxes;
    for (const Analysis* analysis : analyses) {
      const auto latest = latest_.find(analysis->source);
      if (latest == latest_.end()) return std::nullopt;
      const double age = time - latest->second.time;
      if (age < 0 || age > max_age) return std::nullopt;
      for (const Box& box : latest->second.boxes) {
        const auto growth = static_cast<float>(2 * kWalkingSpeed * age * std::sqrt(box.area()));
        boxes.push_back(Box::around(box.center_x(), box.center_y(), box.width + growth, box.height + growth));
      }
    }
    return boxes;
  }

  std::optional<std::vector<Box>> boxes_for_waiting() const {
    if (!waiting_) return std::nullopt;
    std::vector<Box> boxes;
    for (const auto& [source, serial] : waiting_->serials) {
      const auto latest = latest_.find(source);
      if (latest == latest_.end() || latest->second.serial != serial) return std::nullopt;
      boxes.insert(boxes.end(), latest->second.boxes.begin(), latest->second.boxes.end());
    }
    return boxes;
  }

  // On a live source that outruns the detector, the frame being analysed waits here. When its result comes,
  // its picture takes the place of the frame that brought it, whose timestamp is still in time for the sink.
  bool release_waiting(const Frame& frame, const std::vector<const Analysis*>& analyses) {
    const auto boxes = boxes_for_waiting();
    std::optional<Waiting> ready = boxes ? std::exchange(waiting_, std::nullopt) : std::nullopt;
    const auto will_be_known = [](const Analysis* analysis) {
      return analysis->timing.awaited || analysis->timing.result == Timing::Result::kOwn;
    };
    if (std::all_of(analyses.begin(), analyses.end(), will_be_known)) {
      waiting_ = Waiting{BufferPtr(gst_buffer_copy_deep(frame.buffer)), frame.info};
      for (const Analysis* analysis : analyses)
        waiting_->serials[analysis->source] = analysis->timing.frame_serial;
    } else if (analyses.size() > 1 && std::any_of(analyses.begin(), analyses.end(), will_be_known)) {
      warn(
          "frames are dropped because the detectors analyse different ones: set max-age, or merge the "
          "models");
    }
    if (!ready || !boxes || ready->info.finfo != frame.info.finfo) return false;
    if (!gst_video_frame_copy(MappedFrame(frame.buffer, frame.info, GST_MAP_WRITE).get(),
                              MappedFrame(ready->picture.get(), ready->info, GST_MAP_READ).get())) {
      return false;
    }
    hide_all(frame, *boxes);
    return true;
  }

  void hide_all(const Frame& frame, std::vector<Box> boxes) {
    if (boxes.empty()) return;
    // Large boxes go last, so that a small one's finer blocks never show through.
    std::stable_sort(boxes.begin(), boxes.end(),
                     [](const Box& a, const Box& b) { return a.area() > b.area(); });
    boxes.erase(std::unique(boxes.begin(), boxes.end()), boxes.end());
    const auto growth = static_cast<float>(1 + 2 * get(kMargin));
    MappedFrame mapped(frame.buffer, frame.info, GST_MAP_READWRITE);
    std::for_each(boxes.rbegin(), boxes.rend(), [&](const Box& box) {
      hide(mapped.get(),
           {Box::around(box.center_x(), box.center_y(), box.width * growth, box.height * growth)},
           get(kMethod));
    });
  }

  std::vector<std::string> labels_;
  std::map<uint64_t, Latest> latest_;  // By source.
  std::optional<Waiting> waiting_;
};

}  // namespace

ElementClass redact_class() {
  return {"subcatredact",
          "GstSubcatRedact",
          "Object redactor",
          "Filter/Effect/Video",
          "Blurs, pixelates or fills detected objects, and never passes a frame that it has no result for",
          specs(kRedactedLabels, kMethod, kMargin, kMaxAge),
          create<Redact>};
}

}  // namespace subcat::gst
