// The full export, and JSON-MIN, which has a task's data and its regions' values side by side.
#include <numbers>

#include "dataset/formats/json_file.h"
#include "picture/picture_format.h"

namespace subcat::train {
namespace {

using nlohmann::json;

// The key is whatever the project called it. The value is a path, an address, or "...?d=PATH".
std::string picture_in(const json& data) {
  for (const json& value : data) {
    std::string name = value.is_string() ? text_of(value) : "";
    if (const size_t local = name.find("?d="); local != std::string::npos) name.erase(0, local + 3);
    name = name.substr(0, name.find('?'));
    if (is_image_file(name)) return name;
  }
  return {};
}

std::string label_in(const json& value) {
  for (const char* key :
       {"rectanglelabels", "polygonlabels", "ellipselabels", "brushlabels", "keypointlabels", "labels"}) {
    if (!items(field(value, key)).empty()) return text_of(value[key][0]);
  }
  return {};
}

// In per cent of the picture. A rectangle turns about its top left corner, and an ellipse about its centre.
Box studio_box(const json& value, const Picture& picture) {
  if (value.contains("points")) return box_round(numbers_of(value["points"], "a point"));
  if (value.contains("rle") || !(value.contains("height") || value.contains("radiusY")))
    throw Error("a brush stroke is not a box");
  const double degrees = number_or_zero(value, "rotation");
  if (degrees != 0 && (picture.width == 0 || picture.height == 0))
    throw Error("a turned box needs original_width and original_height");
  const double aspect = degrees == 0 ? 1 : static_cast<double>(picture.width) / picture.height;
  const bool ellipse = value.contains("radiusY");
  const double width = aspect * (ellipse ? 2 * number_of(value, "radiusX") : number_of(value, "width"));
  const double height = ellipse ? 2 * number_of(value, "radiusY") : number_of(value, "height");
  const double cosine = ellipse ? 0 : std::cos(degrees / 180 * std::numbers::pi);
  const double sine = ellipse ? 0 : std::sin(degrees / 180 * std::numbers::pi);
  const Box box =
      box_turned(box_from_centre(aspect * number_of(value, "x") + (cosine * width - sine * height) / 2,
                                 number_of(value, "y") + (sine * width + cosine * height) / 2, width, height),
                 degrees, ellipse);
  return box_from_corners(box.x / aspect, box.y, box.right() / aspect, box.bottom());
}

// Of several people's work, the one marked as the truth, or else the last.
const json* chosen_annotation(const json& task) {
  const json* chosen = nullptr;
  for (const json& annotation :
       items(field(task, task.contains("annotations") ? "annotations" : "completions"))) {
    if (field(annotation, "was_cancelled") == true) continue;
    chosen = &annotation;
    if (field(annotation, "ground_truth") == true) break;
  }
  return chosen;
}

// A region's shape and its label may be two results with one id.
std::vector<json> regions_in(const json& annotation) {
  std::vector<json> regions;
  std::map<std::string, size_t> by_id;
  for (const json& result : items(field(annotation, "result"))) {
    if (!field(result, "value").is_object()) continue;
    const std::string id = text_of(result, "id");
    const size_t index = id.empty() ? regions.size() : by_id.emplace(id, regions.size()).first->second;
    if (index == regions.size()) regions.push_back(result);
    regions[index].update(result["value"]);
  }
  return regions;
}

std::vector<json> regions_of_minimal(const json& task) {
  std::vector<json> regions;
  for (const json& value : task) std::ranges::copy(items(value), std::back_inserter(regions));
  return regions;
}

}  // namespace

Reading read_label_studio(const JsonFile& file) {
  const auto is_full = [](const json& task) {
    return field(task, "data").is_object() && (task.contains("annotations") || task.contains("completions"));
  };
  const auto& tasks = items(file.root);
  if (std::ranges::none_of(tasks,
                           [&](const json& task) { return is_full(task) || task.contains("annotation_id"); }))
    return {};
  Dataset dataset;
  for (size_t i = 0; i < tasks.size(); ++i) {
    const json& task = tasks[i];
    const Origin origin = file.origin("", i, task);
    const json* annotation = is_full(task)                    ? chosen_annotation(task)
                             : task.contains("annotation_id") ? &task
                                                              : nullptr;
    if (!annotation) {
      dataset.problems.push_back({origin, "the task was skipped, or is not labelled yet; left out"});
      continue;
    }
    Picture& picture = dataset.pictures.emplace_back(Picture{
        .path = picture_in(is_full(task) ? task["data"] : task), .normalized = true, .origin = origin});
    Keypoints keypoints;
    for (const json& region : is_full(task) ? regions_in(*annotation) : regions_of_minimal(task)) {
      if (!region.contains("x") && !region.contains("points") && !region.contains("rle")) continue;
      picture.width = stated_side(number_or_zero(region, "original_width"));
      picture.height = stated_side(number_or_zero(region, "original_height"));
      if (region.contains("x") && !region.contains("height") && !region.contains("radiusY")) {
        keypoints.add(
            [&] {
              return std::vector{number_of(region, "x") / 100, number_of(region, "y") / 100};
            },
            text_of(region, "parentID"), origin);
        continue;
      }
      keypoints.add_group_of_box(text_of(region, "id"));
      add_object(dataset, picture, origin, [&] {
        const Box box = studio_box(region, picture);
        return labelled(label_in(region), {box.x / 100, box.y / 100, box.width / 100, box.height / 100});
      });
    }
    keypoints.settle(dataset, picture);
  }
  return dataset;
}

}  // namespace subcat::train
