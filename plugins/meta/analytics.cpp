#include "meta/analytics.h"

#include <algorithm>

#if HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

namespace subcat::gst {

#if HAVE_GST_ANALYTICS
namespace {

GstAnalyticsRelationMeta* relations_of(GstBuffer* buffer) {
  GstAnalyticsRelationMeta* relations = gst_buffer_get_analytics_relation_meta(buffer);
  return relations ? relations : gst_buffer_add_analytics_relation_meta(buffer);
}

}  // namespace

void add_analytics(GstBuffer* buffer, Analysis& analysis, const Mapping& mapping) {
  // An empty meta says "nothing here", which is true only of an analysed frame.
  if (analysis.objects.empty() && (!analysis.origin.has_result() || analysis.is_foreign())) return;
  GstAnalyticsRelationMeta* relations = relations_of(buffer);
  for (Published& published : analysis.objects) {
    const Detection& object = published.detection;
    const Box box = mapping.to_frame(object.box);
    GstAnalyticsMtd entry;
    if (!published.analytics_id &&
        gst_analytics_relation_meta_add_od_mtd(relations, g_quark_from_string(object.label.c_str()),
                                               static_cast<int>(box.x), static_cast<int>(box.y),
                                               static_cast<int>(box.width), static_cast<int>(box.height),
                                               object.confidence, &entry)) {
      published.analytics_id = entry.id;
    }
  }
}

void add_analytics(GstBuffer* buffer, const Analysis& analysis, const std::map<int64_t, TrackLife>& tracks) {
  GstAnalyticsRelationMeta* relations = gst_buffer_get_analytics_relation_meta(buffer);
  for (const auto& [id, life] : tracks) {
    GstAnalyticsTrackingMtd entry;
    if (!relations || !gst_analytics_relation_meta_add_tracking_mtd(relations, id, life.first_seen, &entry))
      return;
    gst_analytics_tracking_mtd_update_last_seen(&entry, life.last_seen);
    if (life.lost) gst_analytics_tracking_mtd_set_lost(&entry);
    for (const Published& object : analysis.objects) {
      if (object.detection.track != id || !object.analytics_id) continue;
      gst_analytics_relation_meta_set_relation(relations, GST_ANALYTICS_REL_TYPE_RELATE_TO,
                                               *object.analytics_id, entry.id);
    }
  }
}

bool read_analytics(GstBuffer* buffer, std::span<const Analysis> known, std::vector<Published>& found) {
  GstAnalyticsRelationMeta* relations = gst_buffer_get_analytics_relation_meta(buffer);
  // Our own entries cannot be withdrawn, so beside our detectors there is no telling whose they are.
  if (!relations || !known.empty()) return false;
  gpointer state = nullptr;
  bool any = false;
  for (GstAnalyticsODMtd entry;
       gst_analytics_relation_meta_iterate(relations, &state, gst_analytics_od_mtd_get_mtd_type(), &entry);) {
    any = true;
    int x = 0, y = 0, width = 0, height = 0;
    float confidence = 1;
    gst_analytics_od_mtd_get_location(&entry, &x, &y, &width, &height, &confidence);
    const char* label = g_quark_to_string(gst_analytics_od_mtd_get_obj_type(&entry));
    const Detection object{.label = label ? label : "",
                           .confidence = confidence < 0 ? 1 : confidence,
                           .box = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(width),
                                   static_cast<float>(height)}};
    const auto same = std::ranges::find_if(found, [&](const Published& other) {
      return !other.analytics_id && other.detection.label == object.label &&
             overlap(other.detection.box, object.box) > 0.9F;
    });
    (same == found.end() ? found.emplace_back(Published{object}) : *same).analytics_id = entry.id;
  }
  // A classifier's entries say nothing of objects.
  return any || gst_analytics_relation_get_length(relations) == 0;
}

void add_analytics(GstBuffer* buffer, const Scene& scene) {
  if (scene.scores.empty()) return;
  std::vector<float> confidences;
  std::vector<GQuark> labels;
  for (const SceneScore& score : scene.scores) {
    confidences.push_back(score.confidence);
    labels.push_back(g_quark_from_string(score.label.c_str()));
  }
  GstAnalyticsClsMtd entry;
  gst_analytics_relation_meta_add_cls_mtd(relations_of(buffer), labels.size(), confidences.data(),
                                          labels.data(), &entry);
}

#else

void add_analytics(GstBuffer* /*buffer*/, Analysis& /*analysis*/, const Mapping& /*mapping*/) {}
void add_analytics(GstBuffer* /*buffer*/, const Analysis& /*analysis*/,
                   const std::map<int64_t, TrackLife>& /*tracks*/) {}
bool read_analytics(GstBuffer* /*buffer*/, std::span<const Analysis> /*known*/,
                    std::vector<Published>& /*found*/) {
  return false;
}
void add_analytics(GstBuffer* /*buffer*/, const Scene& /*scene*/) {}

#endif

}  // namespace subcat::gst
