#include "subcat/record.h"

#include <fmt/core.h>

#include <charconv>

#include "io/bounded_json.h"
#include "io/record_json.h"

namespace subcat {
namespace {

using Json = nlohmann::ordered_json;

// The double that prints as the float's shortest form: 0.91 and not 0.9100000262260437.
double shortest(float value) {
  const std::string text = fmt::format("{}", value);
  double result = 0;
  std::from_chars(text.data(), text.data() + text.size(), result);
  return result;
}

double to_milliseconds(double seconds) { return std::round(1000 * seconds) / 1000; }

Json encode(const Detection& object) {
  Json entry = Json::object();
  auto& members = entry.get_ref<Json::object_t&>();
  members.reserve(12);
  members.emplace_back("label", object.label);
  members.emplace_back("confidence", shortest(object.confidence));
  members.emplace_back("score", shortest(object.score));
  members.emplace_back("subcategory", object.subcategory);
  members.emplace_back("x", std::lround(object.box.x));
  members.emplace_back("y", std::lround(object.box.y));
  members.emplace_back("width", std::lround(object.box.width));
  members.emplace_back("height", std::lround(object.box.height));
  if (object.track != 0) entry["track"] = object.track;
  if (object.predicted) entry["predicted"] = true;
  if (!object.scene_label.empty()) {
    entry["scene_label"] = object.scene_label;
    entry["scene_confidence"] = shortest(object.scene_confidence);
  }
  return entry;
}

Json encode(const SceneScore& score) {
  Json entry = {
      {"label", score.label}, {"confidence", shortest(score.confidence)}, {"subcategory", score.subcategory}};
  if (!score.subcategory_name.empty()) entry["subcategory_name"] = score.subcategory_name;
  return entry;
}

template <typename T>
Json encode(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(encode(item));
  return list;
}

void add_moment(Json& line, const Record& record) {
  if (record.source) line["source"] = *record.source;
  if (record.camera) line["camera"] = *record.camera;
  if (record.time) line["time"] = *record.time;
  line["frame"] = record.frame;
  line["pts"] = record.pts ? Json(*record.pts) : Json();
}

Json encode(const CountEvent& event, const Record& record) {
  using enum CountEvent::Kind;
  Json line = {{"event", name_of(event.kind)}};
  add_moment(line, record);
  line["track"] = event.track;
  line["label"] = event.label;
  const bool crossing = event.kind == kForward || event.kind == kBackward;
  line[crossing ? "line" : "zone"] = event.place;
  if (crossing) line["direction"] = event.kind == kForward ? "forward" : "backward";
  if (event.kind == kLeave) line["dwell"] = to_milliseconds(event.dwell);
  return line;
}

void add_counts(Json& line, const Counts& counts) {
  for (const char* key : {"lines", "zones"}) line[key] = Json::object();
  for (const LineCount& count : counts.lines) {
    Json labels = Json::object();
    for (const auto& [label, own] : count.labels)
      labels[label] = {{"forward", own.forward}, {"backward", own.backward}};
    line["lines"][count.shape.name] = {
        {"forward", count.forward}, {"backward", count.backward}, {"labels", labels}};
  }
  for (const ZoneCount& zone : counts.zones) {
    line["zones"][zone.shape.name] = zone.occupancy;
    Json dwell = Json::object();
    for (const auto& [track, seconds] : zone.dwell) dwell[std::to_string(track)] = to_milliseconds(seconds);
    line["zone_details"][zone.shape.name] = {
        {"labels", zone.labels},
        {"dwell", dwell},
        {"visits", zone.visits},
        {"mean_dwell", zone.visits > 0
                           ? Json(to_milliseconds(zone.visit_seconds / static_cast<double>(zone.visits)))
                           : Json()}};
  }
}

}  // namespace

const char* name_of(CountEvent::Kind kind) {
  return kind == CountEvent::Kind::kEnter ? "enter" : kind == CountEvent::Kind::kLeave ? "leave" : "cross";
}

std::string to_json(const Record& record) {
  Json line;
  add_moment(line, record);
  line["width"] = record.width;
  line["height"] = record.height;
  line["analyzed"] = record.analyzed;
  if (record.analyzed_pts) line["analyzed_pts"] = *record.analyzed_pts;
  if (record.objects) line["objects"] = encode(*record.objects);
  if (record.scene) {
    line["scene_label"] = record.scene->label;
    line["scene"] = encode(record.scene->scores);
  }
  if (record.counts) {
    add_counts(line, *record.counts);
    for (const CountEvent& event : record.counts->events) line["events"].push_back(encode(event, record));
  }
  return dump_json(line);
}

Json as_json(const CountEvent& event, const Record& record) { return encode(event, record); }

Json as_json(const Counts& counts, const std::optional<std::string>& camera) {
  Json line;
  if (camera) line["camera"] = *camera;
  add_counts(line, counts);
  return line;
}

std::string to_json(const CountEvent& event, const Record& record) {
  return dump_json(as_json(event, record));
}

std::string to_json(const Counts& counts, const std::optional<std::string>& camera) {
  return dump_json(as_json(counts, camera));
}

}  // namespace subcat
