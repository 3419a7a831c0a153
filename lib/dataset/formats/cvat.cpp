// CVAT 1.1: for images, which lists pictures; and for video, which lists tracks through numbered frames.
#include <fmt/core.h>

#include "dataset/formats/xml_file.h"
#include "io/text.h"

namespace subcat::train {
namespace {

void add_cvat_points(pugi::xml_node shape, std::vector<double>& points) {
  for (const std::string& word : words_of(text_of(shape, "points"), ",;"))
    points.push_back(required_number(word, "a point"));
}

Box cvat_box(pugi::xml_node shape) {
  const auto number = [&](const char* name) { return number_of(shape, name); };
  const double degrees = parse_number(text_of(shape, "rotation")).value_or(0);
  if (is_named(shape, "box"))
    return box_turned(box_from_corners(number("xtl"), number("ytl"), number("xbr"), number("ybr")), degrees);
  if (is_named(shape, "ellipse"))
    return box_turned(box_from_centre(number("cx"), number("cy"), 2 * number("rx"), 2 * number("ry")),
                      degrees, true);
  if (is_named(shape, "mask"))
    return box_from_corner(number("left"), number("top"), number("width"), number("height"));
  std::vector<double> points;
  if (is_named(shape, "polygon")) {
    add_cvat_points(shape, points);
  } else if (is_named(shape, "skeleton")) {
    for (const pugi::xml_node joint : children(shape, "points")) {
      if (!is_set(text_of(joint, "outside"))) add_cvat_points(joint, points);
    }
  } else {
    throw Error(fmt::format("a <{}> is not a box", shape.name()));
  }
  return box_round(points);
}

// In a video, a shape has the label and the group of its track.
std::string inherited(pugi::xml_node shape, const char* name) {
  return text_of(is_named(shape.parent(), "track") ? shape.parent() : shape, name);
}

void add_cvat_shapes(const XmlFile& file, std::vector<pugi::xml_node> shapes, Dataset& dataset,
                     Picture& picture) {
  std::erase_if(shapes, [](pugi::xml_node shape) {
    return shape.type() != pugi::node_element || is_named(shape, "tag") || is_set(text_of(shape, "outside"));
  });
  std::set<std::string> boxed;  // Groups.
  for (const pugi::xml_node shape : shapes) {
    if (is_named(shape, "box") && !inherited(shape, "group_id").empty())
      boxed.insert(inherited(shape, "group_id"));
  }
  Keypoints keypoints;
  for (const pugi::xml_node shape : shapes) {
    const std::string group = inherited(shape, "group_id");
    if (is_named(shape, "points") || is_named(shape, "polyline") ||
        (is_named(shape, "skeleton") && boxed.contains(group))) {
      keypoints.add(
          [&] {
            std::vector<double> points;
            add_cvat_points(shape, points);
            return points;
          },
          group, file.origin(shape));
      continue;
    }
    keypoints.add_group_of_box(group);
    add_object(dataset, picture, file.origin(shape), [&] {
      Object object = labelled(inherited(shape, "label"), cvat_box(shape));
      object.difficult = is_set(shape.find_child_by_attribute("name", "difficult").text().get());
      return object;
    });
  }
  keypoints.settle(dataset, picture);
}

void add_cvat_tracks(const XmlFile& file, Dataset& dataset) {
  constexpr double kMostFrames = 1e6;
  const pugi::xml_node meta = child(file.root(), "meta");
  const pugi::xml_node task = child(meta, child(meta, "job") ? "job" : "task");
  const pugi::xml_node size = child(child(task, "original_size") ? task : meta, "original_size");
  PictureList frames(dataset);
  const auto frame = [&](double number, pugi::xml_node node) -> Picture& {
    const Picture stated = file.picture({}, node, size);
    Picture& picture = frames.named(fmt::format("frame_{:06.0f}", number), stated.origin);
    picture.width = stated.width;
    picture.height = stated.height;
    picture.clip = stated.origin.file;
    return picture;
  };
  // Frames without objects are in no track.
  const auto stated = [&](const char* name) { return parse_number(text_of(task, name)).value_or(0); };
  if (stated("size") > kMostFrames) throw Error("it has more than the limit of a million frames");
  const std::string filter = text_of(task, "frame_filter");
  const double step = parse_number(filter.substr(filter.find('=') + 1)).value_or(1);
  for (int i = 0; i < stated("size"); ++i) frame(stated("start_frame") + i * step, task);

  std::map<ptrdiff_t, std::vector<pugi::xml_node>> shapes;  // By picture.
  for (const pugi::xml_node track : children(file.root(), "track")) {
    for (const pugi::xml_node shape : track) {
      if (shape.type() != pugi::node_element) continue;
      Picture& picture = frame(number_of(shape, "frame"), shape);
      picture.split = text_of(track, "subset");
      shapes[&picture - dataset.pictures.data()].push_back(shape);
    }
  }
  for (const auto& [index, own] : shapes) add_cvat_shapes(file, own, dataset, dataset.pictures[index]);
}

}  // namespace

Reading read_cvat(const XmlFile& file) {
  if (!is_named(file.root(), "annotations")) return {};
  Dataset dataset;
  for (const pugi::xml_node image : children(file.root(), "image")) {
    Picture& picture = dataset.pictures.emplace_back(file.picture(text_of(image, "name"), image, image));
    picture.split = text_of(image, "subset");
    add_cvat_shapes(file, {image.begin(), image.end()}, dataset, picture);
  }
  if (child(file.root(), "track")) add_cvat_tracks(file, dataset);
  return dataset;
}

}  // namespace subcat::train
