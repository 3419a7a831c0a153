#include "dataset/formats/json_file.h"

namespace subcat::train {
namespace {

Box labelme_box(const nlohmann::json& shape) {
  const std::string type = folded(text_of(shape, "shape_type"));
  const std::vector<double> v = numbers_of(field(shape, "points"), "a point");
  if (type != "circle" || v.size() != 4) return box_round(v);
  const double diameter = 2 * std::hypot(v[2] - v[0], v[3] - v[1]);
  return box_from_centre(v[0], v[1], diameter, diameter);
}

}  // namespace

Reading read_labelme(const JsonFile& file) {
  const auto& shapes = field(file.root, "shapes");
  if (!shapes.is_array() || !file.root.contains("imagePath")) return {};
  Dataset dataset{.pictures = {{.path = text_of(file.root, "imagePath"),
                                .width = stated_side(number_or_zero(file.root, "imageWidth")),
                                .height = stated_side(number_or_zero(file.root, "imageHeight")),
                                .origin = {file.path}}}};
  Keypoints keypoints;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const std::string type = folded(text_of(shapes[i], "shape_type"));
    const std::string group = text_of(shapes[i], "group_id");
    if (type.starts_with("point") || type.starts_with("line")) {
      keypoints.add([&] { return numbers_of(field(shapes[i], "points"), "a point"); }, group,
                    file.origin("shapes", i, shapes[i]));
      continue;
    }
    keypoints.add_group_of_box(group);
    add_object(dataset, dataset.pictures[0], file.origin("shapes", i, shapes[i]), [&] {
      Object object = labelled(text_of(shapes[i], "label"), labelme_box(shapes[i]));
      object.difficult =
          is_set(text_of(shapes[i], "difficult")) || is_set(text_of(field(shapes[i], "flags"), "difficult"));
      if (object.label == "__ignore__") object = {.label = kEveryLabel, .box = object.box, .crowd = true};
      return object;
    });
  }
  keypoints.settle(dataset, dataset.pictures[0]);
  return dataset;
}

}  // namespace subcat::train
