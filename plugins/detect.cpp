// gst-launch-1.0 filesrc location=in.avi ! decodebin ! subcatdetect ! subcatoverlay ! videoconvert !
// autovideosink
#include "base/analyzer.h"
#include "base/merge_properties.h"
#include "base/model_slot.h"
#include "elements.h"
#include "meta/geometry.h"
#include "meta/pyramid_meta.h"
#include "subcat/detector.h"

namespace subcat::gst {
namespace {

constexpr StringProperty kModel{"model", "The path of a detector model, or the name of a bundled one",
                                "person"};
constexpr ListProperty kLabels{{"labels", "Comma-separated labels to look for (empty = all of the model's)"}};
constexpr IntProperty kMinHeight{
    "min-height",
    "The smallest object, in pixels (0 = 1/11 of the frame and at least 40, or less if the model says so)",
    0};
constexpr IntProperty kMaxHeight{"max-height", "The tallest object, in pixels (0 = no limit)", 0};
constexpr BoolProperty kReuse{"reuse", "For fixed cameras: scan again only where the picture has changed",
                              false};
constexpr IntProperty kThreads{"n-threads", "The most threads to use (0 = one for each core)", 0};
constexpr BoolProperty kRaw{"raw", "Leave calibration and merging to a subcatcalibrate downstream", false};

class Detect : public Analyzer {
 public:
  using Analyzer::Analyzer;

  void configure(std::string_view changed) override {
    const auto model = model_.open(get(kModel), changed);
    const ScanOptions options{get(kLabels), get(kMinHeight), get(kMaxHeight), get(kThreads), get(kReuse)};
    const auto present = detector_.load();
    if (present && present->model() == model && present->options() == options) return;
    try {
      detector_.store(std::make_shared<Detector>(model, options));
    } catch (const Error& error) {
      throw Error(get(kModel), error.what());
    }
    model_.keep(model);
  }

  void discontinue() override {
    Analyzer::discontinue();
    *restart_ = true;
  }

  bool process(const Frame& frame) override {
    const auto detector = detector_.load();
    Outcome outcome =
        analyze(frame, [detector, pyramid = pyramid_of(frame), restart = restart_](const FrameView& pixels) {
          if (restart->exchange(false)) detector->forget();
          return Scan{detector->model(), pyramid ? detector->scan(*pyramid) : detector->scan(pixels)};
        });
    Analysis analysis{source_, detector->model(), detector->labels(), outcome.timing};
    if (auto* scan = std::any_cast<Scan>(&outcome.result)) {
      analysis.model = scan->model;
      analysis.candidates = std::move(scan->candidates);
    }
    mark_geometry(frame, source_);
    Analysis& attached = results_of(frame.buffer).analyses.emplace_back(std::move(analysis));
    if (get(kRaw)) return true;

    settle(frame, attached, *attached.model, {get(kThreshold), get(kIouThreshold), get(kMaxDetections)});
    const Record record = publish_summary(frame).record;
    if (attached.timing.has_result() && get(kPostMessages))
      post_record(transform(), "subcat-objects", frame, record);
    return true;
  }

 private:
  // A late result may come from the model before a change.
  struct Scan {
    std::shared_ptr<const Model> model;
    std::vector<Candidate> candidates;
  };

  static inline std::atomic<uint64_t> sources = 0;
  const uint64_t source_ = ++sources;
  ModelSlot<Model> model_{load_model};
  Guarded<std::shared_ptr<Detector>> detector_;
  std::shared_ptr<std::atomic<bool>> restart_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace

ElementClass detect_class() {
  return {"subcatdetect",
          "GstSubcatDetect",
          "Subcategory object detector",
          "Filter/Analyzer/Video",
          "Finds objects with a mixture of HOG templates and attaches them as regions of interest",
          specs(kModel, kLabels, kThreshold, kIouThreshold, kMaxDetections, kMinHeight, kMaxHeight, kMode,
                kInferenceInterval, kReuse, kThreads, kPostMessages, kRaw),
          create<Detect>};
}

}  // namespace subcat::gst
