#include "dataset/formats/xml_file.h"

#include <fmt/core.h>
#include <glib.h>

#include "io/text.h"

namespace subcat::train {
namespace {

// Empty if there is no declaration in bytes that read as ASCII. pugixml knows UTF-16 by its first bytes.
std::string declared_encoding(std::string_view bytes) {
  pugi::xml_document head;
  if (bytes.starts_with("<?xml"))
    head.load_string(std::string(bytes.substr(0, bytes.find('>') + 1)).c_str(), pugi::parse_declaration);
  return head.first_child().attribute("encoding").value();
}

std::string as_utf8(std::string_view bytes, const std::string& encoding) {
  gsize length = 0;
  g_autofree char* text =
      g_convert(bytes.data(), std::ssize(bytes), "UTF-8", encoding.c_str(), nullptr, &length, nullptr);
  if (!text)
    throw Error(fmt::format("it is not in the encoding that it declares, {}, or that is unknown", encoding));
  return {text, length};
}

}  // namespace

XmlFile::XmlFile(std::string_view bytes, const std::filesystem::path& file) : path_(file) {
  const std::string encoding = declared_encoding(bytes);
  const std::string text = encoding.empty() ? std::string(bytes) : as_utf8(bytes, encoding);
  for (size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
    line_ends_.push_back(static_cast<ptrdiff_t>(at));
  const pugi::xml_parse_result result =
      document_.load_buffer(text.data(), text.size(), pugi::parse_default,
                            encoding.empty() ? pugi::encoding_auto : pugi::encoding_utf8);
  if (!result)
    throw Error(fmt::format("not valid XML: {} on line {}", result.description(), line(result.offset)));
}

int XmlFile::line(ptrdiff_t offset) const {
  return 1 + static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin());
}

Picture XmlFile::picture(const std::string& name, pugi::xml_node node, pugi::xml_node size) const {
  return {.path = name,
          .width = stated_side(parse_number(text_of(size, "width")).value_or(0)),
          .height = stated_side(parse_number(text_of(size, "height")).value_or(0)),
          .origin = origin(node)};
}

bool is_named(pugi::xml_node node, const char* name) { return g_ascii_strcasecmp(node.name(), name) == 0; }

pugi::xml_node child(pugi::xml_node parent, const char* name) {
  return parent.find_child([&](pugi::xml_node node) { return is_named(node, name); });
}

std::vector<pugi::xml_node> children(pugi::xml_node parent, const char* name) {
  std::vector<pugi::xml_node> found;
  std::copy_if(parent.begin(), parent.end(), std::back_inserter(found),
               [&](pugi::xml_node node) { return is_named(node, name); });
  return found;
}

std::string text_of(pugi::xml_node node, const char* name) {
  const pugi::xml_attribute attribute = node.find_attribute(
      [&](pugi::xml_attribute each) { return g_ascii_strcasecmp(each.name(), name) == 0; });
  return trimmed(attribute ? attribute.value() : child(node, name).text().get());
}

double number_of(pugi::xml_node node, const char* name) { return required_number(text_of(node, name), name); }

}  // namespace subcat::train
