#include "meta/analytics.h"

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
  if (!analysis.origin.has_result() && analysis.objects.empty()) return;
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
void add_analytics(GstBuffer* /*buffer*/, const Scene& /*scene*/) {}

#endif

}  // namespace subcat::gst
