// CVAT 1.1: for images, which lists pictures; and for video, which lists tracks through numbered frames.
#include <fmt/core.h>

#include "train/data/formats/xml_file.h"
#include "train/data/text.h"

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

void add_cvat_shape(const XmlFile& file, pugi::xml_node shape, const std::string& label, Dataset& dataset,
                    Picture& picture) {
  if (is_named(shape, "tag") || is_set(text_of(shape, "outside"))) return;
  add_object(dataset, picture, file.origin(shape), [&] {
    Object object = labelled(label, cvat_box(shape));
    object.difficult = is_set(shape.find_child_by_attribute("name", "difficult").text().get());
    return object;
  });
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
    return picture;
  };
  // Frames without objects are in no track.
  const auto stated = [&](const char* name) { return parse_number(text_of(task, name)).value_or(0); };
  if (stated("size") > kMostFrames) throw Error("it has more than the limit of a million frames");
  const std::string filter = text_of(task, "frame_filter");
  const double step = parse_number(filter.substr(filter.find('=') + 1)).value_or(1);
  for (int i = 0; i < stated("size"); ++i) frame(stated("start_frame") + i * step, task);

  for (const pugi::xml_node track : children(file.root(), "track")) {
    for (const pugi::xml_node shape : track) {
      if (shape.type() != pugi::node_element) continue;
      Picture& picture = frame(number_of(shape, "frame"), shape);
      picture.split = text_of(track, "subset");
      add_cvat_shape(file, shape, text_of(track, "label"), dataset, picture);
    }
  }
}

}  // namespace

Reading read_cvat(const XmlFile& file) {
  if (!is_named(file.root(), "annotations")) return {};
  Dataset dataset;
  for (const pugi::xml_node image : children(file.root(), "image")) {
    Picture& picture = dataset.pictures.emplace_back(file.picture(text_of(image, "name"), image, image));
    picture.split = text_of(image, "subset");
    for (const pugi::xml_node shape : image) {
      if (shape.type() == pugi::node_element)
        add_cvat_shape(file, shape, text_of(shape, "label"), dataset, picture);
    }
  }
  if (child(file.root(), "track")) add_cvat_tracks(file, dataset);
  return dataset;
}

}  // namespace subcat::train
