#include "dataset/formats/xml_file.h"

namespace subcat::train {

Reading read_imglab(const XmlFile& file) {
  if (!is_named(file.root(), "dataset")) return {};
  Dataset dataset;
  for (const pugi::xml_node image : children(child(file.root(), "images"), "image")) {
    Picture& picture = dataset.pictures.emplace_back(file.picture(text_of(image, "file"), image, image));
    for (const pugi::xml_node node : children(image, "box")) {
      add_object(dataset, picture, file.origin(node), [&] {
        const std::string label = text_of(node, "label");
        Object object = labelled(label.empty() ? kUnnamedLabel : label,
                                 box_from_corner(number_of(node, "left"), number_of(node, "top"),
                                                 number_of(node, "width"), number_of(node, "height")));
        object.difficult = is_set(text_of(node, "ignore")) || is_set(text_of(node, "difficult"));
        if (object.difficult && label.empty()) object.label = kEveryLabel;
        return object;
      });
    }
  }
  return dataset;
}

}  // namespace subcat::train
