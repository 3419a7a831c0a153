// With what other tools add to it: roLabelImg's and CVAT's turned boxes, and the polygons of LabelMe's XML.
#include <numbers>

#include "dataset/formats/xml_file.h"
#include "io/text.h"

namespace subcat::train {
namespace {

// CVAT keeps all but the box under <attributes>.
std::string voc_attribute(pugi::xml_node object, const char* name) {
  for (const pugi::xml_node attribute : child(object, "attributes")) {
    if (text_of(attribute, "name") == name) return text_of(attribute, "value");
  }
  return text_of(object, name);
}

Box voc_box(pugi::xml_node object) {
  if (const pugi::xml_node box = child(object, "robndbox")) {
    return box_turned(
        box_from_centre(number_of(box, "cx"), number_of(box, "cy"), number_of(box, "w"), number_of(box, "h")),
        number_of(box, "angle") * 180 / std::numbers::pi);
  }
  const pugi::xml_node box = child(object, "bndbox");
  if (!box && child(object, "polygon")) {
    std::vector<double> points;
    for (const pugi::xml_node point : children(child(object, "polygon"), "pt"))
      points.insert(points.end(), {number_of(point, "x"), number_of(point, "y")});
    return box_round(points);
  }
  const double left = number_of(box, "xmin");
  const double top = number_of(box, "ymin");
  const double right = number_of(box, "xmax");
  const double bottom = number_of(box, "ymax");
  // VOC counts from 1 and includes both ends. Equal ends would then hide an empty box, and shares have no
  // pixel.
  const auto first = [&](double low, double high) {
    return low < high && std::max(right, bottom) > kLargestShare ? low - 1 : low;
  };
  return box_turned(box_from_corners(first(left, right), first(top, bottom), right, bottom),
                    parse_number(voc_attribute(object, "rotation")).value_or(0));
}

}  // namespace

Reading read_voc(const XmlFile& file) {
  const pugi::xml_node root = file.root();
  if (!is_named(root, "annotation")) return {};
  const std::string name = text_of(root, "filename");
  Dataset dataset{
      .pictures = {file.picture(name.empty() ? text_of(root, "path") : name, root, child(root, "size"))}};
  for (const pugi::xml_node node : children(root, "object")) {
    if (is_set(text_of(node, "deleted"))) continue;
    add_object(dataset, dataset.pictures[0], file.origin(node), [&] {
      Object object = labelled(text_of(node, "name"), voc_box(node));
      object.difficult = is_set(voc_attribute(node, "difficult"));
      object.crowd = is_set(voc_attribute(node, "iscrowd"));
      object.difficult &= !object.crowd;
      return object;
    });
  }
  return dataset;
}

}  // namespace subcat::train
