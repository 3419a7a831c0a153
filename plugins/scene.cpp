// gst-launch-1.0 v4l2src ! subcatscene ! subcatoverlay ! videoconvert ! autovideosink
#include "base/analyzer.h"
#include "base/element.h"
#include "base/neighbours.h"
#include "gst/upright.h"
#include "meta/foreign.h"
#include "meta/geometry.h"
#include "meta/publishing.h"
#include "subcat/scene_classifier.h"
#include "subcat/scene_smoother.h"

namespace subcat::gst {
namespace {

struct SceneSettings : Pace {
  std::string model_name = "scenes15";
  std::string region;
  std::vector<std::string> objects;
  int top_k = 3;
  double smoothing = SceneSmoother::kDefaultSeconds;
  bool post_messages = true;

  std::shared_ptr<const SceneModel> model;
  std::shared_ptr<SceneClassifier> classifier;

  void prepare(std::string_view changed) {
    if (is_model_due(changed)) model = open_model(load_scene_model, model_name);
    if (is_model_due(changed) || changed == "region")
      classifier = std::make_shared<SceneClassifier>(model, region);
  }
};

class SceneState {
 public:
  bool process(const Frame& frame, const SceneSettings& settings) {
    if (!settings.objects.empty()) return classify_objects(frame, settings);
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
  // Between analyses, a tracked object keeps its last result.
  bool classify_objects(const Frame& frame, const SceneSettings& settings) {
    foreign_.adopt(frame);
    const MappedFrame mapped = frame.map(GST_MAP_READ);
    const OwnedFrame turned =
        frame.picture.is_identity() ? OwnedFrame() : upright_copy(mapped.view(), frame.picture, true);
    const FrameView picture = frame.picture.is_identity() ? mapped.view() : turned.view();
    const bool due = frame.index % settings.inference_interval == 0;
    std::map<int64_t, Detection> latest;
    bool any = false;
    for (Analysis& analysis : results_of(frame.buffer).analyses) {
      const auto mapping = find_mapping(frame, analysis.source);
      any |= mapping.has_value();
      for (Published& published : std::span(analysis.objects).first(mapping ? analysis.objects.size() : 0)) {
        Detection& object = published.detection;
        if (std::ranges::count(settings.objects, object.label) == 0) continue;
        Detection seen{.box = frame.picture.to_picture(mapping->to_frame(object.box))};
        if (const auto known = tracks_.find(object.track);
            known != tracks_.end() && (!due || object.predicted)) {
          seen = known->second;
        } else {
          settings.classifier->classify(picture, seen);
        }
        std::tie(object.scene_label, object.scene_confidence) =
            std::tie(seen.scene_label, seen.scene_confidence);
        if (object.track != 0) latest[object.track] = seen;
        // A tracker downstream starts from these.
        for (Detection& accepted : analysis.detections.accepted) {
          if (accepted.box == object.box && accepted.label == object.label)
            std::tie(accepted.scene_label, accepted.scene_confidence) =
                std::tie(seen.scene_label, seen.scene_confidence);
        }
      }
    }
    tracks_ = std::move(latest);
    if (!any && !may_have_other_detector(frame.element))
      frame.warn("there are no objects to classify: put subcatdetect upstream");
    publish_summary(frame);
    return true;
  }

  ForeignBoxes foreign_;
  std::map<int64_t, Detection> tracks_;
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
  type.add("region", &SceneSettings::region,
           "The part of the picture to label, as x1,y1,x2,y2 in pixels or as 50% (empty = what the model was "
           "trained on)");
  type.add("objects", &SceneSettings::objects,
           "Comma-separated labels of detected objects: label each one's box, and not the frame");
  type.add("top-k", &SceneSettings::top_k, "How many labels to report (0 = all)");
  type.add("smoothing", &SceneSettings::smoothing,
           "Seconds over which confidences are averaged within a shot (0 = none)", 0, 3600);
  add_pace_properties(type);
  type.add("post-messages", &SceneSettings::post_messages, kPostMessagesBlurb);
}
