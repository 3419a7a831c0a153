#include <fmt/core.h>

#include <set>

#include "io/bounded_json.h"
#include "train/data/readers.h"
#include "train/data/text.h"

namespace subcat::train {
namespace {

using nlohmann::json;

const json& field(const json& object, const char* key) {
  static const json missing;
  return object.is_object() && object.contains(key) ? object[key] : missing;
}

std::optional<double> number(const json& value) {
  if (value.is_number()) return value.get<double>();
  return value.is_string() ? parse_number(value.get_ref<const std::string&>()) : std::nullopt;
}

// 7, 7.0 and "7" are one id. Integers keep all their digits.
std::string text(const json& value) {
  if (value.is_string()) return trimmed(value.get_ref<const std::string&>());
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  return value.is_number() ? value.dump() : "";
}

bool flag(const json& value) {
  return value == true || folded(text(value)) == "true" || number(value).value_or(0) != 0;
}

Origin origin_of(const std::filesystem::path& file, const char* list, size_t index, const json& item) {
  const std::string id = text(field(item, "id"));
  return {file, 0, fmt::format("{}[{}]{}", list, index, id.empty() ? "" : " (id " + id + ")")};
}

Object read_annotation(const json& annotation, const std::map<std::string, std::string>& labels) {
  const std::string category = text(field(annotation, "category_id"));
  const auto label = labels.find(category);
  if (label == labels.end())
    throw Error(fmt::format("category_id \"{}\" is not among the categories", category));
  const json& bbox = field(annotation, "bbox");
  std::array<double, 4> v{};
  for (size_t i = 0; i < v.size(); ++i) {
    const auto value = bbox.is_array() && bbox.size() == v.size() ? number(bbox[i]) : std::nullopt;
    if (!value) throw Error("bbox is not four numbers");
    v.at(i) = *value;
  }
  return {label->second, box_from_corners(v[0], v[1], v[0] + v[2], v[1] + v[3]),
          flag(field(annotation, "ignore")) || flag(field(annotation, "difficult")),
          flag(field(annotation, "iscrowd"))};
}

std::map<std::string, std::string> read_categories(const json& categories) {
  std::map<std::string, std::string> labels;
  for (const json& category : categories) {
    const std::string id = text(field(category, "id"));
    const std::string name = text(field(category, "name"));
    if (name.empty()) continue;
    if (labels.emplace(id, name).first->second != name) {
      throw Error(fmt::format("category id {} is both \"{}\" and \"{}\"", id, labels[id], name));
    }
  }
  return labels;
}

Dataset read_document(const json& document, const std::filesystem::path& file) {
  const json& images = field(document, "images");
  const json& annotations = field(document, "annotations");
  if (!images.is_array() || !annotations.is_array()) return {};
  Dataset dataset{.format = "COCO"};
  const auto labels = read_categories(field(document, "categories"));

  std::map<std::string, size_t> index_of;
  std::set<size_t> ambiguous;
  for (size_t i = 0; i < images.size(); ++i) {
    const json& image = images[i];
    Picture& picture = dataset.pictures.emplace_back();
    picture.path = text(field(image, "file_name"));
    picture.width = stated_side(number(field(image, "width")).value_or(0));
    picture.height = stated_side(number(field(image, "height")).value_or(0));
    picture.origin = origin_of(file, "images", i, image);
    const size_t first = index_of.emplace(text(field(image, "id")), i).first->second;
    if (dataset.pictures[first].path != picture.path) ambiguous.insert({first, i});
  }
  for (size_t i = 0; i < annotations.size(); ++i) {
    const Origin origin = origin_of(file, "annotations", i, annotations[i]);
    const auto owner = index_of.find(text(field(annotations[i], "image_id")));
    if (owner == index_of.end()) {
      dataset.problems.push_back({origin, "its image_id is not among the images; left out"});
      continue;
    }
    Picture& picture = dataset.pictures[owner->second];
    try {
      picture.objects.push_back(read_annotation(annotations[i], labels));
      picture.objects.back().origin = origin;
    } catch (const Error& error) {
      reject_object(dataset, picture, origin, error.what());
    }
  }
  for (auto index = ambiguous.rbegin(); index != ambiguous.rend(); ++index) {
    dataset.problems.push_back({dataset.pictures[*index].origin, "another image has the same id; left out"});
    dataset.pictures.erase(dataset.pictures.begin() + static_cast<ptrdiff_t>(*index));
  }
  return dataset;
}

}  // namespace

Dataset read_coco(std::string_view bytes, const std::filesystem::path& file) {
  try {
    return read_document(parse_json(bytes), file);
  } catch (const json::exception& error) {
    throw Error("not valid UTF-8 JSON: " + describe(error));
  }
}

}  // namespace subcat::train
