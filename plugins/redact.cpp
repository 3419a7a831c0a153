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

std::set<std::string> labels_in(const std::vector<Detection>& objects) {
  std::set<std::string> labels;
  for (const Detection& object : objects) labels.insert(object.label);
  return labels;
}

// Other detectors' boxes are always of their own frame, but nothing else tells that it was analysed, or for
// what. `unserved` are the labels to hide that no subcatdetect looks for.
Verdict judge_foreign(const Analysis& analysis, const Frame& frame, const RedactSettings& settings,
                      const std::vector<std::string>& unserved) {
  const ForeignDoubts& doubts = analysis.doubts;
  std::set<std::string> due(unserved.begin(), unserved.end());
  for (const std::string& label : doubts.labels) {
    if (settings.hides_any({&label, 1})) due.insert(label);
  }
  if (due.empty() && !settings.labels.empty()) return {Verdict::Action::kPass};
  const auto mapping = find_mapping(frame, analysis.source);
  if (!mapping || !doubts.lost_in.empty()) {
    return {.action = Verdict::Action::kBlackOut,
            .warning =
                "the whole picture is hidden, because " +
                (mapping ? fmt::format("{} has moved it from under the boxes: put that before the detector",
                                       doubts.lost_in)
                         : explain_lost_boxes(frame))};
  }
  const std::set<std::string> present = labels_in(analysis.detections.accepted);
  // One detector's box shows that it has seen the frame. Of several, each must give one.
  const bool analyzed =
      settings.assume_analyzed || doubts.said_empty ||
      (!present.empty() && (std::ranges::includes(present, due) ||
                            !other_detectors(frame.element, hops_upstream(frame.element)).may_be_several()));
  if (!analyzed)
    return {
        .warning =
            "frames without a box of each label are dropped, as another detector may have skipped them: set "
            "assume-analyzed if all are analysed"};

  Verdict verdict{Verdict::Action::kPass};
  std::vector<Detection> objects = analysis.detections.accepted;
  for (const Published& object : analysis.objects) objects.push_back(object.detection);
  objects.insert(objects.end(), doubts.elsewhere.begin(), doubts.elsewhere.end());
  // It may be their word for the same thing.
  const auto unknown = std::ranges::find_if(
      unserved, [&](const std::string& label) { return !doubts.labels.contains(label); });
  if (unknown == unserved.end()) {
    std::erase_if(objects, [&](const Detection& object) { return !settings.hides_any({&object.label, 1}); });
  } else {
    verdict.warning = fmt::format(
        "no detector has given the label \"{}\", so boxes of every label are hidden until one does",
        *unknown);
  }
  for (Detection& object : objects) object.box = mapping->to_frame(object.box);
  Cover cover;
  cover.add(objects);
  verdict.areas = cover.areas(frame.info.width, frame.info.height, settings.margin);
  return verdict;
}

class Redact {
 public:
  bool process(const Frame& frame, const RedactSettings& settings) {
    PyramidMeta::remove(frame.buffer);  // It holds the clear pixels.
    if (frame.discontinuous) std::tie(censor_, held_) = std::pair(Censor(), Held());
    if (GST_VIDEO_INFO_HAS_ALPHA(&frame.info)) clear_transparent(frame.map(GST_MAP_READWRITE).get(), false);
    return carry_out(judge(frame, settings), frame, settings);
  }

 private:
  Verdict judge(const Frame& frame, const RedactSettings& settings) {
    foreign_.adopt(frame, settings.assume_analyzed);
    std::vector<Report> reports;
    const Analysis* foreign = nullptr;
    std::vector<std::string> unserved = settings.labels;
    for (const Analysis& analysis : results_of(frame.buffer).analyses) {
      if (analysis.raw && settings.hides_any(analysis.search->labels))
        throw Error("raw candidates cannot be redacted: put subcatcalibrate upstream");
      if (analysis.is_foreign()) foreign = &analysis;
      if (!analysis.is_foreign()) reports.push_back(report_of(analysis, frame));
      for (const std::string& label : analysis.search->labels) std::erase(unserved, label);
    }
    const std::string loss = explain_missing_results(frame);
    CensorOptions own = settings;
    if (foreign && loss.empty() &&
        (reports.empty() || !foreign->doubts.labels.empty() || may_have_other_detector(frame.element))) {
      const Verdict verdict = judge_foreign(*foreign, frame, settings, unserved);
      for (const std::string& label : unserved) std::erase(own.labels, label);
      if (verdict.action != Verdict::Action::kPass || reports.empty() ||
          (own.labels.empty() && !unserved.empty()))
        return verdict;
      if (!verdict.warning.empty()) frame.warn(verdict.warning);
      // Before the picture can be held.
      if (!verdict.areas.empty()) hide(frame.map(GST_MAP_READWRITE).get(), verdict.areas, settings.method);
    }
    return censor_.judge(reports, frame.info.width, frame.info.height, frame.time, own, loss);
  }

  // Returns whether the frame goes on.
  bool carry_out(Verdict verdict, const Frame& frame, const RedactSettings& settings) {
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
