#include <fmt/core.h>
#include <glib.h>

#include <pugixml.hpp>

#include "subcat/error.h"
#include "train/data/readers.h"
#include "train/data/text.h"

namespace subcat::train {
namespace {

class XmlFile {
 public:
  XmlFile(std::string_view bytes, std::filesystem::path path) : path_(std::move(path)) {
    for (size_t at = bytes.find('\n'); at != std::string_view::npos; at = bytes.find('\n', at + 1)) {
      line_ends_.push_back(static_cast<ptrdiff_t>(at));
    }
    const pugi::xml_parse_result result = document_.load_buffer(bytes.data(), bytes.size());
    if (!result)
      throw Error(fmt::format("not valid XML: {} on line {}", result.description(), line(result.offset)));
  }

  pugi::xml_node root() const { return document_.document_element(); }
  Origin origin(pugi::xml_node node) const { return {path_, line(node.offset_debug()), {}}; }

 private:
  int line(ptrdiff_t offset) const {
    return 1 + static_cast<int>(std::lower_bound(line_ends_.begin(), line_ends_.end(), offset) -
                                line_ends_.begin());
  }

  std::filesystem::path path_;
  std::vector<ptrdiff_t> line_ends_;
  pugi::xml_document document_;
};

bool is_named(pugi::xml_node node, const char* name) { return g_ascii_strcasecmp(node.name(), name) == 0; }

pugi::xml_node child(pugi::xml_node parent, const char* name) {
  return parent.find_child([&](pugi::xml_node node) { return is_named(node, name); });
}

// VOC keeps values in children, imglab in attributes.
std::string value(pugi::xml_node node, const char* name) {
  const pugi::xml_attribute attribute = node.attribute(name);
  return trimmed(attribute ? attribute.value() : child(node, name).text().get());
}

double number(pugi::xml_node node, const char* name) {
  const std::string text = value(node, name);
  if (const auto parsed = parse_number(text)) return *parsed;
  throw Error(text.empty() ? fmt::format("the box has no {}", name)
                           : fmt::format("{} is \"{}\", which is not a number", name, text));
}

bool flag(pugi::xml_node node, const char* name) {
  const std::string text = folded(value(node, name));
  return text == "true" || text == "yes" || parse_number(text).value_or(0) != 0;
}

Object read_voc_object(pugi::xml_node node) {
  const pugi::xml_node box = child(node, "bndbox");
  if (value(node, "name").empty()) throw Error("the object has no name");
  // VOC counts from 1 and includes both ends, so equal ends would hide an empty box as one pixel.
  const double left = number(box, "xmin");
  const double top = number(box, "ymin");
  const double right = number(box, "xmax");
  const double bottom = number(box, "ymax");
  return {value(node, "name"),
          box_from_corners(left < right ? left - 1 : left, top < bottom ? top - 1 : top, right, bottom),
          flag(node, "difficult")};
}

Object read_imglab_box(pugi::xml_node node) {
  const double left = number(node, "left");
  const double top = number(node, "top");
  const std::string label = value(node, "label");
  return {label.empty() ? kUnnamedLabel : label,
          box_from_corners(left, top, left + number(node, "width"), top + number(node, "height")),
          flag(node, "ignore") || flag(node, "difficult")};
}

Picture& add_picture(Dataset& dataset, const XmlFile& xml, pugi::xml_node node, pugi::xml_node size,
                     const char* object_tag, Object (*read_object)(pugi::xml_node)) {
  Picture& picture = dataset.pictures.emplace_back();
  picture.origin = xml.origin(node);
  picture.width = stated_side(parse_number(value(size, "width")).value_or(0));
  picture.height = stated_side(parse_number(value(size, "height")).value_or(0));
  for (const pugi::xml_node item : node.children()) {
    if (!is_named(item, object_tag)) continue;
    try {
      picture.objects.push_back(read_object(item));
      picture.objects.back().origin = xml.origin(item);
    } catch (const Error& error) {
      reject_object(dataset, picture, xml.origin(item), error.what());
    }
  }
  return picture;
}

}  // namespace

Dataset read_xml(std::string_view bytes, const std::filesystem::path& file) {
  const XmlFile xml(bytes, file);
  const pugi::xml_node root = xml.root();
  Dataset dataset;
  if (is_named(root, "annotation")) {
    dataset.format = "VOC";
    const std::string name = value(root, "filename");
    add_picture(dataset, xml, root, child(root, "size"), "object", read_voc_object).path =
        name.empty() ? value(root, "path") : name;
  } else if (is_named(root, "dataset")) {
    dataset.format = "imglab";
    for (const pugi::xml_node image : child(root, "images").children("image")) {
      add_picture(dataset, xml, image, image, "box", read_imglab_box).path = value(image, "file");
    }
  }
  return dataset;
}

}  // namespace subcat::train
