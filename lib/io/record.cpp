#include "subcat/record.h"

#include <fmt/core.h>

#include <charconv>

#include "io/bounded_json.h"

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

Json encode(const Detection& object) {
  Json entry = {{"label", object.label},
                {"confidence", shortest(object.confidence)},
                {"score", shortest(object.score)},
                {"subcategory", object.subcategory},
                {"x", std::lround(object.box.x)},
                {"y", std::lround(object.box.y)},
                {"width", std::lround(object.box.width)},
                {"height", std::lround(object.box.height)}};
  if (object.track != 0) entry["track"] = object.track;
  if (object.predicted) entry["predicted"] = true;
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

}  // namespace

std::string to_json(const Record& record) {
  Json line;
  if (record.source) line["source"] = *record.source;
  line["frame"] = record.frame;
  line["pts"] = record.pts ? Json(*record.pts) : Json();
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
    for (const char* key : {"lines", "zones"}) line[key] = Json::object();
    for (const auto& [shape, forward, backward] : record.counts->lines) {
      line["lines"][shape.name] = {{"forward", forward}, {"backward", backward}};
    }
    for (const auto& [shape, occupancy] : record.counts->zones) line["zones"][shape.name] = occupancy;
  }
  return dump_json(line);
}

}  // namespace subcat
