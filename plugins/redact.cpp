// gst-launch-1.0 v4l2src ! subcatdetect ! subcatredact ! videoconvert ! autovideosink
#include <array>
#include <utility>

#include "base/element.h"
#include "base/neighbours.h"
#include "gst/hiding.h"
#include "meta/foreign.h"
#include "meta/geometry.h"
#include "meta/pyramid_meta.h"
#include "meta/results.h"

namespace subcat::gst {
namespace {

struct RedactSettings : CensorOptions {
  RedactionMethod method = RedactionMethod::kPixelate;
  bool assume_analyzed = false;

  bool answers(const GstStructure* question) const {
    const std::vector<std::string> sought = labels_to_redact(question);
    return !sought.empty() && hides_any(sought);
  }
};

Report report_of(const Analysis& analysis, const Frame& frame) {
  Report report{analysis.source, analysis.search, analysis.model, analysis.origin, analysis.detections};
  const auto mapping = find_mapping(frame, analysis.source);
  if (!mapping) {
    report.flaw = explain_lost_boxes(frame);
    return report;
  }
  if (!analysis.thorough) {
    report.flaw =
        "subcatdetect was not asked in time to look for small objects: where no query can pass between them, "
        "as from an appsink to an appsrc, set its min-height to 1";
  }
  for (const Published& object : analysis.objects) report.tracked.push_back(object.detection);
  for (auto* objects : {&report.detections.accepted, &report.detections.weak, &report.tracked}) {
    for (Detection& object : *objects) object.box = mapping->to_frame(object.box);
  }
  return report;
}

// Other detectors' boxes are always of their own frame. Alone, they must show that it was analysed.
Verdict judge_foreign(const Analysis& analysis, const Frame& frame, const RedactSettings& settings,
                      bool alone) {
  const auto mapping = find_mapping(frame, analysis.source);
  if (!mapping)
    return {.action = Verdict::Action::kBlackOut,
            .warning = "the whole picture is hidden, because " + explain_lost_boxes(frame)};
  if (alone && !analysis.thorough && !settings.assume_analyzed)
    return {.warning =
                "frames without boxes are dropped, as they may not have been analysed: set assume-analyzed "
                "if all are"};
  std::vector<Detection> objects = analysis.detections.accepted;
  for (const Published& object : analysis.objects) objects.push_back(object.detection);
  std::erase_if(objects, [&](const Detection& object) { return !settings.hides_any({&object.label, 1}); });
  for (Detection& object : objects) object.box = mapping->to_frame(object.box);
  Cover cover;
  cover.add(objects);
  return {Verdict::Action::kPass, cover.areas(frame.info.width, frame.info.height, settings.margin)};
}

class Redact {
 public:
  bool process(const Frame& frame, const RedactSettings& settings) {
    PyramidMeta::remove(frame.buffer);  // It holds the clear pixels.
    if (frame.discontinuous) std::tie(censor_, held_) = std::pair(Censor(), Held());
    foreign_.adopt(frame, settings.assume_analyzed);
    const std::vector<Analysis>& analyses = results_of(frame.buffer).analyses;
    std::vector<Report> reports;
    std::optional<Verdict> foreign;
    for (const Analysis& analysis : analyses) {
      if (analysis.raw && settings.hides_any(analysis.search->labels))
        throw Error("raw candidates cannot be redacted: put subcatcalibrate upstream");
      if (analysis.is_foreign()) {
        foreign = judge_foreign(analysis, frame, settings, analyses.size() == 1);
      } else {
        reports.push_back(report_of(analysis, frame));
      }
    }
    const std::string loss = explain_missing_results(frame);
    Verdict verdict =
        foreign && ((reports.empty() && loss.empty()) || foreign->action == Verdict::Action::kBlackOut)
            ? *std::exchange(foreign, std::nullopt)
            : censor_.judge(reports, frame.info.width, frame.info.height, frame.time, settings, loss);
    // Before the picture can be held.
    if (foreign && !foreign->areas.empty())
      hide(frame.map(GST_MAP_READWRITE).get(), foreign->areas, settings.method);
    if (!verdict.warning.empty()) frame.warn(verdict.warning);

    Held released;
    if (verdict.hold || verdict.action != Verdict::Action::kDrop) {
      released = std::exchange(
          held_, {BufferPtr(verdict.hold ? gst_buffer_copy_deep(frame.buffer) : nullptr), frame.info});
    }
    switch (verdict.action) {
      case Verdict::Action::kDrop:
        return false;
      case Verdict::Action::kBlackOut:
        hide(frame.map(GST_MAP_READWRITE).get(), {{0, 0, kMaxFrameSide, kMaxFrameSide}},
             RedactionMethod::kFill);
        return true;
      case Verdict::Action::kPassHeld:
        if (!released.copy_into(frame)) return false;
        break;
      case Verdict::Action::kPass:
        break;
    }
    if (!verdict.areas.empty())
      hide(frame.map(GST_MAP_READWRITE).get(), std::move(verdict.areas), settings.method);
    return true;
  }

 private:
  struct Held {
    BufferPtr picture;
    GstVideoInfo info{};

    bool copy_into(const Frame& frame) const {
      return picture && info.finfo == frame.info.finfo &&
             gst_video_frame_copy(frame.map(GST_MAP_WRITE).get(),
                                  MappedFrame(picture.get(), info, GST_MAP_READ).get());
    }
  };

  ForeignBoxes foreign_;
  Censor censor_;
  Held held_;
};

constexpr std::array kMethods = {choice(RedactionMethod::kBlur, "blur", "A smooth wash of colour"),
                                 choice(RedactionMethod::kPixelate, "pixelate", "A few large blocks"),
                                 choice(RedactionMethod::kFill, "fill", "Black"), GEnumValue{}};

}  // namespace
}  // namespace subcat::gst

G_DECLARE_FINAL_TYPE(GstSubcatRedact, gst_subcat_redact, GST, SUBCAT_REDACT, GstSubcatFilter)
struct _GstSubcatRedact {
  GstSubcatFilter parent;
  subcat::gst::Element<subcat::gst::RedactSettings, subcat::gst::Redact> element;
};
G_DEFINE_TYPE(GstSubcatRedact, gst_subcat_redact, GST_TYPE_SUBCAT_FILTER)
GST_ELEMENT_REGISTER_DEFINE(subcatredact, "subcatredact", GST_RANK_NONE, gst_subcat_redact_get_type())

static void gst_subcat_redact_init(GstSubcatRedact* self) { std::construct_at(&self->element); }

static void gst_subcat_redact_class_init(GstSubcatRedactClass* klass) {
  using namespace subcat::gst;
  ElementClass<GstSubcatRedact> type(
      klass, "Object redactor", "Filter/Effect/Video",
      "Blurs, pixelates or fills detected objects, and never passes a frame that it has no result for");
  type.add("labels", &RedactSettings::labels, "Comma-separated labels to redact (empty = all)");
  type.add_choice("method", &RedactSettings::method, "How objects are hidden",
                  g_enum_register_static("GstSubcatRedactionMethod", kMethods.data()));
  type.add("margin", &RedactSettings::margin, "Added on each side of a box, as a share of its size", 0, 10);
  type.add("max-age", &RedactSettings::max_age,
           "Milliseconds for which earlier and tracked boxes may stand in for a frame's own result "
           "(0 = drop frames that have none)");
  type.add("assume-analyzed", &RedactSettings::assume_analyzed,
           "For another detector upstream: take a frame without boxes for one in which it found nothing");
}
