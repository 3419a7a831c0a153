// gst-launch-1.0 v4l2src ! subcatdetect ! subcatoverlay ! videoconvert ! autovideosink
#include <atomic>
#include <tuple>
#include <utility>

#include "base/analyzer.h"
#include "base/element.h"
#include "base/neighbours.h"
#include "base/nms.h"
#include "meta/geometry.h"
#include "meta/pyramid_meta.h"
#include "subcat/detector.h"

namespace subcat::gst {
namespace {

struct DetectSettings : ScanOptions, NmsOptions, Pace {
  std::string model_name = "person";
  bool post_messages = true;
  bool raw = false;

  std::shared_ptr<const Model> model;
  std::shared_ptr<Search> search;
  std::tuple<int, int, std::string, std::string> limits;  // Those that `search` was made for.

  void prepare(std::string_view changed) {
    const auto next = is_model_due(changed) ? open_model(load_model, model_name) : model;
    std::vector<std::string> sought;
    try {
      sought = Detector(next, *this).labels();
    } catch (const Error& error) {
      throw Error(model_name, error.what());
    }
    if (next == model && sought == search->labels && limits == std::tie(min_height, max_height, region, mask))
      return;
    if (search) search->withdrawn = true;
    search = std::make_shared<Search>();
    search->labels = std::move(sought);
    model = next;
    limits = {min_height, max_height, region, mask};
  }

  bool answers(const GstStructure* question) const {
    return gst_structure_has_name(question, kColorQuestion) && model && model->needs_color();
  }
};

class Detect {
 public:
  bool process(const Frame& frame, const DetectSettings& settings) {
    ScanOptions options = settings;
    if (ask_downstream(frame.element, redaction_question(settings.search->labels)))
      options = for_redaction(options);
    // What `reuse` remembers is of no use after a jump.
    const bool stale = frame.discontinuous && options.reuse;
    if (!detector_ || stale || detector_->model() != settings.model || detector_->options() != options)
      detector_ = std::make_shared<Detector>(settings.model, options);

    const auto pyramid = pyramid_of(frame, detector_->needs_color());
    using enum Analyzer::Pixels;
    const auto own_pixels = detector_->needs_color() ? kColor : kGrey;
    auto [origin, result] = analyzer_.analyze(
        frame, settings,
        {pyramid ? kNone : own_pixels,
         [detector = detector_, pyramid, search = settings.search, raw = settings.raw,
          nms = for_redaction(static_cast<const NmsOptions&>(settings))](const FrameView& pixels) {
           Scan scan{search, detector->options().min_height, raw};
           if (raw) scan.candidates = pyramid ? detector->scan(*pyramid) : detector->scan(pixels);
           if (!raw) scan.detections = pyramid ? detector->find(*pyramid, nms) : detector->find(pixels, nms);
           return scan;
         }});
    Analysis analysis{source_, settings.search, settings.model, origin, options == for_redaction(options)};
    // A late result answers the settings of its own time.
    if (auto* scan = std::any_cast<Scan>(&result); scan && scan->search == settings.search &&
                                                   scan->min_height == options.min_height &&
                                                   scan->raw == settings.raw) {
      analysis.detections = std::move(scan->detections);
      analysis.candidates = std::move(scan->candidates);
    } else {
      analysis.origin.result = Timing::Result::kNone;
    }
    mark_geometry(frame, source_);
    Analysis& attached = results_of(frame.buffer).analyses.emplace_back(std::move(analysis));
    if (settings.raw) return true;

    settle(frame, attached, settings);
    const Record record = publish_summary(frame);
    if (attached.origin.has_result() && settings.post_messages)
      announcer_.post("subcat-objects", frame, record);
    return true;
  }

  void drain() const { analyzer_.drain(); }

 private:
  struct Scan {
    std::shared_ptr<const Search> search;
    int min_height;
    bool raw;
    std::vector<Candidate> candidates;
    Detections detections;
  };

  static inline std::atomic<uint64_t> sources = 0;
  const uint64_t source_ = ++sources;
  std::shared_ptr<Detector> detector_;
  Analyzer analyzer_;
  Announcer announcer_;
};

}  // namespace
}  // namespace subcat::gst

G_DECLARE_FINAL_TYPE(GstSubcatDetect, gst_subcat_detect, GST, SUBCAT_DETECT, GstSubcatFilter)
struct _GstSubcatDetect {
  GstSubcatFilter parent;
  subcat::gst::Element<subcat::gst::DetectSettings, subcat::gst::Detect> element;
};
G_DEFINE_TYPE(GstSubcatDetect, gst_subcat_detect, GST_TYPE_SUBCAT_FILTER)
GST_ELEMENT_REGISTER_DEFINE(subcatdetect, "subcatdetect", GST_RANK_NONE, gst_subcat_detect_get_type())

static void gst_subcat_detect_init(GstSubcatDetect* self) { std::construct_at(&self->element); }

static void gst_subcat_detect_class_init(GstSubcatDetectClass* klass) {
  using namespace subcat::gst;
  ElementClass<GstSubcatDetect> type(
      klass, "Subcategory object detector", "Filter/Analyzer/Video",
      "Finds objects with a mixture of templates and attaches them as regions of interest");
  type.add("model", &DetectSettings::model_name,
           "The path of a detector model, or the name of a bundled one");
  type.add("labels", &DetectSettings::labels,
           "Comma-separated labels to look for (empty = all of the model's)");
  add_nms_properties(type);
  type.add("min-height", &DetectSettings::min_height,
           "The smallest object, in pixels (0 = 1/11 of the frame and at least 40, or less if the model says "
           "so; for redaction, the least that the model can find)");
  type.add("max-height", &DetectSettings::max_height, "The tallest object, in pixels (0 = no limit)");
  type.add("region", &DetectSettings::region,
           "Where to look, as rectangles x1,y1,x2,y2 or polygons, parted by semicolons, in pixels or as 50% "
           "(empty = everywhere)");
  type.add("mask", &DetectSettings::mask, "Where not to look, in the same form");
  add_pace_properties(type);
  type.add("reuse", &DetectSettings::reuse,
           "For fixed cameras: scan again only where the picture has changed");
  type.add("n-threads", &DetectSettings::threads, "The most threads to use (0 = one for each core)");
  type.add("post-messages", &DetectSettings::post_messages, kPostMessagesBlurb);
  type.add("raw", &DetectSettings::raw, "Leave calibration and NMS to a subcatcalibrate downstream");
}
