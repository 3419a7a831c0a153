#include "meta/analytics.h"
#include "meta/geometry.h"

#include <algorithm>

#if HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#include <utility>
#endif

namespace subcat::gst {

#if HAVE_GST_ANALYTICS
namespace {

// Another ROI that has the id gets the object's old one.
void renumber_roi(GstBuffer* buffer, Published& object, int id) {
  const int old = object.roi_id;
  const auto swapped = [&](int own) { return own == old ? id : own == id ? old : own; };
  for (GstVideoRegionOfInterestMeta* roi : rois_of(buffer)) roi->id = swapped(roi->id);
  for (Analysis& analysis : results_of(buffer).analyses) {
    for (Published& other : analysis.objects) other.roi_id = swapped(other.roi_id);
  }
}

// In the order of their ROIs, so that in a meta of our own the ids agree as they are.
void write_detections(const Frame& frame, GstAnalyticsRelationMeta* relations, Results& results) {
  const std::set<int> present = roi_ids(frame.buffer);
  std::map<int, std::pair<Published*, Box>> by_roi;
  for (Analysis& analysis : results.analyses) {
    const auto mapping = find_mapping(frame, analysis.source);
    for (Published& object : analysis.objects) {
      if (mapping && present.contains(object.roi_id))
        by_roi[object.roi_id] = {&object, mapping->to_frame(object.detection.box)};
    }
  }
  for (const auto& placed : by_roi) {
    const auto& [object, box] = placed.second;
    if (GstAnalyticsMtd entry;
        !object->analytics_id &&
        gst_analytics_relation_meta_add_od_mtd(
            relations, g_quark_from_string(object->detection.label.c_str()), static_cast<int>(box.x),
            static_cast<int>(box.y), static_cast<int>(box.width), static_cast<int>(box.height),
            object->detection.confidence, &entry)) {
      results.analytics.ids.insert(object->analytics_id.emplace(entry.id));
    }
    if (object->analytics_id && std::cmp_not_equal(*object->analytics_id, object->roi_id))
      renumber_roi(frame.buffer, *object, static_cast<int>(*object->analytics_id));
  }
}

void write_tracks(GstAnalyticsRelationMeta* relations, const Analysis& analysis, WrittenAnalytics& written) {
  if (!analysis.tracked || !written.tracks_of.insert(analysis.source).second) return;
  for (const auto& [id, life] : analysis.lives) {
    GstAnalyticsTrackingMtd entry;
    if (!gst_analytics_relation_meta_add_tracking_mtd(relations, id, life.first_seen, &entry)) return;
    written.ids.insert(entry.id);
    gst_analytics_tracking_mtd_update_last_seen(&entry, life.last_seen);
    if (life.lost) gst_analytics_tracking_mtd_set_lost(&entry);
    for (const Published& object : analysis.objects) {
      if (object.detection.track != id || !object.analytics_id) continue;
      gst_analytics_relation_meta_set_relation(relations, GST_ANALYTICS_REL_TYPE_RELATE_TO,
                                               *object.analytics_id, entry.id);
    }
  }
}

void write_scene(GstAnalyticsRelationMeta* relations, const Scene& scene, WrittenAnalytics& written) {
  if (std::exchange(written.scene, true)) return;
  std::vector<float> confidences;
  std::vector<GQuark> labels;
  for (const SceneScore& score : scene.scores) {
    confidences.push_back(score.confidence);
    labels.push_back(g_quark_from_string(score.label.c_str()));
  }
  if (GstAnalyticsClsMtd entry; gst_analytics_relation_meta_add_cls_mtd(
          relations, labels.size(), confidences.data(), labels.data(), &entry))
    written.ids.insert(entry.id);
}

}  // namespace

void write_analytics(const Frame& frame) {
  Results& results = results_of(frame.buffer);
  const bool has_scene = results.scene && !results.scene->scores.empty() && results.scene_origin.has_result();
  // An empty meta says "nothing here", which is true only of an analysed frame.
  const bool has_objects = std::ranges::any_of(results.analyses, [](const Analysis& analysis) {
    return !analysis.objects.empty() ||
           (!analysis.raw && analysis.origin.has_result() && !analysis.is_foreign());
  });
  if (!has_scene && !has_objects) return;
  // A meta that holds only our entries is written anew, which keeps the ids counting from 0.
  GstAnalyticsRelationMeta* relations = gst_buffer_get_analytics_relation_meta(frame.buffer);
  if (!relations || gst_analytics_relation_get_length(relations) == results.analytics.ids.size()) {
    if (relations) gst_buffer_remove_meta(frame.buffer, reinterpret_cast<GstMeta*>(relations));
    relations = gst_buffer_add_analytics_relation_meta(frame.buffer);
    results.analytics = {};
    for (Analysis& analysis : results.analyses) {
      for (Published& object : analysis.objects) object.analytics_id.reset();
    }
  }
  write_detections(frame, relations, results);
  for (const Analysis& analysis : results.analyses) write_tracks(relations, analysis, results.analytics);
  if (has_scene) write_scene(relations, *results.scene, results.analytics);
}

bool read_analytics(GstBuffer* buffer, std::vector<Published>& found) {
  GstAnalyticsRelationMeta* relations = gst_buffer_get_analytics_relation_meta(buffer);
  if (!relations) return false;
  const Results& results = results_of(buffer);
  gpointer state = nullptr;
  for (GstAnalyticsODMtd entry;
       gst_analytics_relation_meta_iterate(relations, &state, gst_analytics_od_mtd_get_mtd_type(), &entry);) {
    if (results.analytics.ids.contains(entry.id)) continue;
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
             iou(other.detection.box, object.box) > 0.9F;
    });
    (same == found.end() ? found.emplace_back(Published{object}) : *same).analytics_id = entry.id;
  }
  // A classifier's entries say nothing of objects, and our own detectors write an empty meta too.
  return results.analyses.empty() && gst_analytics_relation_get_length(relations) == 0;
}

#else

void write_analytics(const Frame& /*frame*/) {}
bool read_analytics(GstBuffer* /*buffer*/, std::vector<Published>& /*found*/) { return false; }

#endif

}  // namespace subcat::gst
