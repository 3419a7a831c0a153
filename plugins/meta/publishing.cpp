#include "meta/publishing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "meta/analytics.h"
#include "meta/geometry.h"

namespace subcat::gst {
namespace {

constexpr const char* kPublicMeta = "SubcatMeta";

GstStructure* describe(const Detection& object) {
  const auto pixels = [](float value) { return static_cast<int>(value); };
  GstStructure* fields =
      gst_structure_new("object", "label", G_TYPE_STRING, object.label.c_str(), "confidence", G_TYPE_DOUBLE,
                        double{object.confidence}, "score", G_TYPE_DOUBLE, double{object.score},
                        "subcategory", G_TYPE_INT, object.subcategory, "x", G_TYPE_INT, pixels(object.box.x),
                        "y", G_TYPE_INT, pixels(object.box.y), "width", G_TYPE_INT, pixels(object.box.width),
                        "height", G_TYPE_INT, pixels(object.box.height), nullptr);
  if (object.track != 0) {
    gst_structure_set(fields, "track", G_TYPE_INT64, object.track, "predicted", G_TYPE_BOOLEAN,
                      gboolean{object.predicted}, nullptr);
  }
  if (!object.scene_label.empty()) {
    gst_structure_set(fields, "scene-label", G_TYPE_STRING, object.scene_label.c_str(), "scene-confidence",
                      G_TYPE_DOUBLE, double{object.scene_confidence}, nullptr);
  }
  return fields;
}

GstStructure* describe(const CountEvent& event) {
  using enum CountEvent::Kind;
  const bool crossing = event.kind == kForward || event.kind == kBackward;
  GstStructure* fields =
      gst_structure_new("event", "event", G_TYPE_STRING, name_of(event.kind), crossing ? "line" : "zone",
                        G_TYPE_STRING, event.place.c_str(), "track", G_TYPE_INT64, event.track, "label",
                        G_TYPE_STRING, event.label.c_str(), nullptr);
  if (crossing)
    gst_structure_set(fields, "direction", G_TYPE_STRING, event.kind == kForward ? "forward" : "backward",
                      nullptr);
  if (event.kind == kLeave) gst_structure_set(fields, "dwell", G_TYPE_DOUBLE, event.dwell, nullptr);
  return fields;
}

GstStructure* describe(const SceneScore& score) {
  return gst_structure_new("scene", "label", G_TYPE_STRING, score.label.c_str(), "confidence", G_TYPE_DOUBLE,
                           double{score.confidence}, "subcategory", G_TYPE_INT, score.subcategory,
                           "subcategory-name", G_TYPE_STRING, score.subcategory_name.c_str(), nullptr);
}

GstStructure* describe(const LineCount& line) {
  return gst_structure_new("line", "name", G_TYPE_STRING, line.shape.name.c_str(), "forward", G_TYPE_INT64,
                           line.forward, "backward", G_TYPE_INT64, line.backward, nullptr);
}

GstStructure* describe(const ZoneCount& zone) {
  return gst_structure_new("zone", "name", G_TYPE_STRING, zone.shape.name.c_str(), "occupancy", G_TYPE_INT,
                           zone.occupancy, nullptr);
}

GValue boxed(GstStructure* fields) {
  GValue value = G_VALUE_INIT;
  g_value_take_boxed(g_value_init(&value, GST_TYPE_STRUCTURE), fields);
  return value;
}

template <typename T>
void set_array(GstStructure* fields, const char* name, const std::vector<T>& items) {
  GValue array = G_VALUE_INIT;
  gst_value_array_init(&array, items.size());
  for (const T& item : items) {
    GValue value = boxed(describe(item));
    gst_value_array_append_and_take_value(&array, &value);
  }
  gst_structure_take_value(fields, name, &array);
}

// All but the objects, which the meta keys by ROI id and the messages list.
void set_frame_fields(GstStructure* fields, const Record& record) {
  gst_structure_set(fields, "analyzed", G_TYPE_BOOLEAN, gboolean{record.analyzed}, "json", G_TYPE_STRING,
                    to_json(record).c_str(), nullptr);
  if (record.analyzed_pts) {
    gst_structure_set(fields, "analyzed-pts", G_TYPE_UINT64,
                      static_cast<guint64>(std::llround(std::max(*record.analyzed_pts, 0.0) * GST_SECOND)),
                      nullptr);
  }
  if (record.scene) {
    gst_structure_set(fields, "scene-label", G_TYPE_STRING, record.scene->label.c_str(), nullptr);
    set_array(fields, "scene", record.scene->scores);
  }
  if (record.counts) {
    set_array(fields, "lines", record.counts->lines);
    set_array(fields, "zones", record.counts->zones);
    set_array(fields, "events", record.counts->events);
  }
}

// Takes from `former` the entry of the detection that a tracked object continues.
Published continued(const Detection& object, std::vector<Published>& former) {
  const auto fit = [&](const Published& entry) {
    const Detection& known = entry.detection;
    const bool same =
        !object.predicted && known.score == object.score && known.confidence == object.confidence;
    return same ? iou(known.box, object.box) : -1;
  };
  const auto best = std::ranges::max_element(former, {}, fit);
  if (best == former.end() || fit(*best) < 0) return {object};
  Published result{object, best->roi_id, best->analytics_id};
  former.erase(best);
  return result;
}

// The bus that the app reads.
GstBus* top_bus(GstBaseTransform* element) {
  std::unique_ptr<GstObject, Unref> top(GST_OBJECT(gst_object_ref(element)));
  while (GstObject* parent = gst_object_get_parent(top.get())) top.reset(parent);
  return GST_IS_ELEMENT(top.get()) ? gst_element_get_bus(GST_ELEMENT(top.get())) : nullptr;
}

GstMessage* message_of(const char* name, const Frame& frame, const Record& record) {
  const GstClockTime pts = GST_BUFFER_PTS(frame.buffer);
  const GstSegment* segment = &frame.element->segment;
  const GstClockTime position = segment->format == GST_FORMAT_TIME
                                    ? gst_segment_to_stream_time(segment, GST_FORMAT_TIME, pts)
                                    : GST_CLOCK_TIME_NONE;
  GstStructure* fields =
      gst_structure_new(name, "timestamp", G_TYPE_UINT64, pts, "stream-time", G_TYPE_UINT64, position,
                        "running-time", G_TYPE_UINT64, frame.running_time, "duration", G_TYPE_UINT64,
                        GST_BUFFER_DURATION(frame.buffer), nullptr);
  set_frame_fields(fields, record);
  if (record.objects) set_array(fields, "objects", *record.objects);
  return gst_message_new_element(GST_OBJECT(frame.element), fields);
}

}  // namespace

void register_public_meta() {
  std::array<const char*, 1> no_tags = {nullptr};
  gst_meta_register_custom(kPublicMeta, no_tags.data(), nullptr, nullptr, nullptr);
}

GstVideoRegionOfInterestMeta* add_roi(const Frame& frame, const Detection& object, const Box& box, int id) {
  const auto pixels = [](float value) { return static_cast<guint>(value); };
  GstVideoRegionOfInterestMeta* roi =
      gst_buffer_add_video_region_of_interest_meta(frame.buffer, object.label.c_str(), pixels(box.x),
                                                   pixels(box.y), pixels(box.width), pixels(box.height));
  roi->id = id;
  roi->parent_id = -1;
  const double width = frame.info.width;
  const double height = frame.info.height;
  // As DL Streamer writes it.
  gst_video_region_of_interest_meta_add_param(
      roi, gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, double{object.confidence}, "label",
                             G_TYPE_STRING, object.label.c_str(), "label_id", G_TYPE_INT, object.label_id,
                             "x_min", G_TYPE_DOUBLE, box.x / width, "x_max", G_TYPE_DOUBLE,
                             box.right() / width, "y_min", G_TYPE_DOUBLE, box.y / height, "y_max",
                             G_TYPE_DOUBLE, box.bottom() / height, nullptr));
  return roi;
}

void publish_objects(const Frame& frame, Analysis& analysis, std::span<const Detection> objects) {
  const auto mapping = find_mapping(frame, analysis.source);
  if (!mapping) return;
  std::vector<Published> former = std::exchange(analysis.objects, {});
  // What other elements noted on a ROI stays with its object.
  std::multimap<int, std::shared_ptr<GstStructure>> notes;
  std::set<int> replaced;
  for (const Published& object : former) replaced.insert(object.roi_id);
  for (GstVideoRegionOfInterestMeta* roi : rois_of(frame.buffer)) {
    if (replaced.erase(roi->id) == 0) continue;
    for (const GList* param = roi->params; param; param = param->next) {
      if (!gst_structure_has_name(GST_STRUCTURE(param->data), "detection"))
        notes.emplace(roi->id, std::shared_ptr<GstStructure>(gst_structure_copy(GST_STRUCTURE(param->data)),
                                                             gst_structure_free));
    }
    gst_buffer_remove_meta(frame.buffer, &roi->meta);
  }
  std::vector<int> former_ids;
  std::set<int> taken = roi_ids(frame.buffer);
  for (const Analysis& other : results_of(frame.buffer).analyses) {
    for (const Published& object : other.objects) taken.insert(object.roi_id);
  }
  // An object keeps its id where that leaves the ids dense: bindings can only fetch ROIs by id.
  const auto count = std::ssize(taken) + std::ssize(objects);
  for (const Detection& object : objects) {
    int& id = analysis.objects.emplace_back(continued(object, former)).roi_id;
    former_ids.push_back(id);
    if (id >= 0 && (id >= count || !taken.insert(id).second)) id = -1;
  }
  int next_id = 0;
  for (Published& object : analysis.objects) {
    while (object.roi_id < 0 && !taken.insert(next_id).second) ++next_id;
    if (object.roi_id < 0) object.roi_id = next_id;
    auto* roi = add_roi(frame, object.detection, mapping->to_frame(object.detection.box), object.roi_id);
    for (auto [note, end] = notes.equal_range(former_ids[&object - analysis.objects.data()]); note != end;
         ++note)
      gst_video_region_of_interest_meta_add_param(roi, gst_structure_copy(note->second.get()));
  }
}

Record publish_summary(const Frame& frame) {
  write_analytics(frame);
  Record record = summarize(frame).record;
  GstCustomMeta* meta = gst_buffer_get_custom_meta(frame.buffer, kPublicMeta);
  GstStructure* fields =
      gst_custom_meta_get_structure(meta ? meta : gst_buffer_add_custom_meta(frame.buffer, kPublicMeta));
  gst_structure_remove_all_fields(fields);
  set_frame_fields(fields, record);
  for (const Analysis& analysis : results_of(frame.buffer).analyses) {
    for (const Published& object : analysis.objects) {
      GstStructure* details = describe(object.detection);
      gst_structure_remove_fields(details, "x", "y", "width", "height",
                                  nullptr);  // Only the ROI follows scaling.
      GValue value = boxed(details);
      gst_structure_take_value(fields, fmt::format("object-{}", object.roi_id).c_str(), &value);
    }
  }
  return record;
}

void Announcer::post(const char* name, const Frame& frame, const Record& record) {
  constexpr int kMostFrames = 1000;
  constexpr int kLeastMessages = 100;
  g_autoptr(GstBus) bus = top_bus(frame.element);
  if (!bus) return;
  g_autoptr(GstMessage) oldest = gst_bus_peek(bus);
  if (!oldest || gst_message_get_seqnum(oldest) != oldest_) {
    oldest_ = oldest ? gst_message_get_seqnum(oldest) : GST_SEQNUM_INVALID;
    unread_since_ = frame.index;
    unread_ = 0;
  }
  GstMessage* message = message_of(name, frame, record);
  if (++unread_ <= kLeastMessages || frame.index - unread_since_ < kMostFrames) {
    gst_element_post_message(GST_ELEMENT(frame.element), message);
    return;
  }
  frame.warn("results were left off the bus while nothing read it");
  gst_bus_sync_signal_handler(bus, message, nullptr);
  gst_message_unref(message);
}

}  // namespace subcat::gst
