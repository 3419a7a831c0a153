// gst-launch-1.0 v4l2src ! subcatscene ! subcatoverlay ! videoconvert ! autovideosink
#include "base/analyzer.h"
#include "base/model_slot.h"
#include "elements.h"
#include "meta/analytics.h"
#include "meta/publishing.h"
#include "subcat/scene_classifier.h"
#include "subcat/scene_smoother.h"

namespace subcat::gst {
namespace {

constexpr StringProperty kSceneModel{"model", "The path of a scene model, or the name of a bundled one",
                                     "scenes15"};
constexpr IntProperty kTopK{"top-k", "How many labels to report (0 = all)", 3};
constexpr DoubleProperty kSmoothing{"smoothing",
                                    "Seconds over which confidences are averaged within a shot (0 = none)",
                                    SceneSmoother::kDefaultSeconds, 0, 3600};

class SceneElement : public Analyzer {
 public:
  using Analyzer::Analyzer;

  void configure(std::string_view changed) override {
    const auto model = model_.open(get(kSceneModel), changed);
    if (model == model_.current()) return;
    classifier_.store(std::make_shared<SceneClassifier>(model));
    model_.keep(model);
  }

  void discontinue() override {
    Analyzer::discontinue();
    smoother_ = {};
    scene_ = {};
  }

  bool process(const Frame& frame) override {
    const Outcome outcome = analyze(frame, [classifier = classifier_.load()](const FrameView& pixels) {
      return classifier->read(pixels);
    });
    if (const auto* reading = std::any_cast<SceneReading>(&outcome.result)) {
      scene_ = smoother_.update(*reading, frame.time - outcome.timing.age, get(kSmoothing));
      keep_top(scene_, get(kTopK));
      add_analytics(frame.buffer, scene_);
    }
    Results& results = results_of(frame.buffer);
    results.scene = scene_;
    results.scene_timing = outcome.timing;
    const Record record = publish_summary(frame).record;
    if (outcome.timing.has_result() && announced_ != scene_.label) {
      announced_ = scene_.label;
      if (get(kPostMessages)) post_record(transform(), "subcat-scene", frame, record);
    }
    return true;
  }

 private:
  ModelSlot<SceneModel> model_{load_scene_model};
  Guarded<std::shared_ptr<SceneClassifier>> classifier_;
  SceneSmoother smoother_;
  Scene scene_;  // It stands until the next result.
  std::optional<std::string> announced_;
};

}  // namespace

ElementClass scene_class() {
  return {"subcatscene",
          "GstSubcatScene",
          "Scene classifier",
          "Filter/Analyzer/Video",
          "Labels the whole frame from GIST and HOG features, steadily over time",
          specs(kSceneModel, kTopK, kSmoothing, kMode, kInferenceInterval, kPostMessages),
          create<SceneElement>};
}

}  // namespace subcat::gst
