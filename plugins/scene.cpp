// gst-launch-1.0 v4l2src ! subcatscene ! subcatoverlay ! videoconvert ! autovideosink
#include "base/analyzer.h"
#include "base/element.h"
#include "meta/analytics.h"
#include "meta/publishing.h"
#include "subcat/scene_classifier.h"
#include "subcat/scene_smoother.h"

namespace subcat::gst {
namespace {

struct SceneSettings : Pace {
  std::string model_name = "scenes15";
  int top_k = 3;
  double smoothing = SceneSmoother::kDefaultSeconds;
  bool post_messages = true;

  std::shared_ptr<SceneClassifier> classifier;

  void prepare(std::string_view changed) {
    if (is_model_due(changed))
      classifier = std::make_shared<SceneClassifier>(open_model(load_scene_model, model_name));
  }
};

class SceneState {
 public:
  bool process(const Frame& frame, const SceneSettings& settings) {
    if (frame.discontinuous) {
      smoother_ = {};
      scene_ = {};
    }
    const auto [origin, result] = analyzer_.analyze(
        frame, settings,
        {settings.classifier->needs_color() ? Analyzer::Pixels::kColor : Analyzer::Pixels::kGrey,
         [classifier = settings.classifier](const FrameView& pixels) { return classifier->read(pixels); }});
    if (const auto* reading = std::any_cast<SceneReading>(&result)) {
      scene_ = smoother_.update(*reading, origin.moment.time, settings.smoothing);
      keep_top(scene_, settings.top_k);
      add_analytics(frame.buffer, scene_);
    }
    Results& results = results_of(frame.buffer);
    results.scene = scene_;
    results.scene_origin = origin;
    const Record record = publish_summary(frame);
    if (origin.has_result() && announced_ != scene_.label) {
      announced_ = scene_.label;
      if (settings.post_messages) announcer_.post("subcat-scene", frame, record);
    }
    return true;
  }

  void drain() const { analyzer_.drain(); }

 private:
  Analyzer analyzer_;
  SceneSmoother smoother_;
  Scene scene_;  // It stands until the next result.
  std::optional<std::string> announced_;
  Announcer announcer_;
};

}  // namespace
}  // namespace subcat::gst

G_DECLARE_FINAL_TYPE(GstSubcatScene, gst_subcat_scene, GST, SUBCAT_SCENE, GstSubcatFilter)
struct _GstSubcatScene {
  GstSubcatFilter parent;
  subcat::gst::Element<subcat::gst::SceneSettings, subcat::gst::SceneState> element;
};
G_DEFINE_TYPE(GstSubcatScene, gst_subcat_scene, GST_TYPE_SUBCAT_FILTER)
GST_ELEMENT_REGISTER_DEFINE(subcatscene, "subcatscene", GST_RANK_NONE, gst_subcat_scene_get_type())

static void gst_subcat_scene_init(GstSubcatScene* self) { std::construct_at(&self->element); }

static void gst_subcat_scene_class_init(GstSubcatSceneClass* klass) {
  using namespace subcat::gst;
  ElementClass<GstSubcatScene> type(klass, "Scene classifier", "Filter/Analyzer/Video",
                                    "Labels the whole frame, steadily over time");
  type.add("model", &SceneSettings::model_name, "The path of a scene model, or the name of a bundled one");
  type.add("top-k", &SceneSettings::top_k, "How many labels to report (0 = all)");
  type.add("smoothing", &SceneSettings::smoothing,
           "Seconds over which confidences are averaged within a shot (0 = none)", 0, 3600);
  add_pace_properties(type);
  type.add("post-messages", &SceneSettings::post_messages, kPostMessagesBlurb);
}
