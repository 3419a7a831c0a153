#pragma once

#include <pugixml.hpp>

#include "dataset/formats/reading.h"

namespace subcat::train {

class XmlFile {
 public:
  /// Throws Error for bad XML.
  XmlFile(std::string_view bytes, const std::filesystem::path& file);

  pugi::xml_node root() const { return document_.document_element(); }
  Origin origin(pugi::xml_node node) const { return {path_, line(node.offset_debug()), {}}; }
  /// A picture of the size that `size` states.
  Picture picture(const std::string& name, pugi::xml_node node, pugi::xml_node size) const;

 private:
  int line(ptrdiff_t offset) const;

  std::string path_;
  std::vector<ptrdiff_t> line_ends_;
  pugi::xml_document document_;
};

// Tags are taken in any letter case.
bool is_named(pugi::xml_node node, const char* name);
pugi::xml_node child(pugi::xml_node parent, const char* name);
std::vector<pugi::xml_node> children(pugi::xml_node parent, const char* name);
/// Of an attribute or a child.
std::string text_of(pugi::xml_node node, const char* name);
/// Throws Error unless it is a number.
double number_of(pugi::xml_node node, const char* name);

Reading read_cvat(const XmlFile& file);
Reading read_imglab(const XmlFile& file);
Reading read_voc(const XmlFile& file);

}  // namespace subcat::train
