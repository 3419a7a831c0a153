#include <fmt/core.h>

#include <set>

#include "dataset/formats/json_file.h"
#include "io/text.h"

namespace subcat::train {
namespace {

using nlohmann::json;

// Each length is in groups of 5 bits, with a sixth for "more". From the fourth on, it is a change from the
// one before the last.
std::vector<double> unpack_runs(const std::string& packed) {
  std::vector<double> runs;
  double value = 0;
  int shift = 0;
  for (const char letter : packed) {
    const int bits = letter - '0';
    if (bits < 0 || bits > 63 || shift > 40) throw Error("its run-length mask is damaged");
    value += std::ldexp(bits % 32, shift);
    shift += 5;
    if (bits >= 32) continue;
    runs.push_back(value - (bits >= 16 ? std::ldexp(1, shift) : 0) +
                   (runs.size() > 2 ? runs[runs.size() - 2] : 0));
    value = 0;
    shift = 0;
  }
  return runs;
}

// Runs go down the columns, and begin with background.
Box box_of_mask(const json& mask) {
  const json& counts = field(mask, "counts");
  const std::vector<double> runs = counts.is_string() ? unpack_runs(counts) : numbers_of(counts, "counts");
  const std::vector<double> size = numbers_of(field(mask, "size"), "size");
  if (size.size() != 2 || size[0] < 1) throw Error("its run-length mask has no size");
  const double rows = size[0];
  std::vector<double> corners;
  double at = 0;
  for (size_t i = 0; i < runs.size(); at += runs[i++]) {
    if (i % 2 == 0 || runs[i] <= 0) continue;
    const double left = std::floor(at / rows);
    const double right = std::ceil((at + runs[i]) / rows);
    const bool wraps = right > left + 1;
    corners.insert(corners.end(),
                   {left, wraps ? 0 : at - left * rows, right, wraps ? rows : at + runs[i] - left * rows});
  }
  return box_round(corners);
}

Box coco_box(const json& annotation) {
  const std::vector<double> v = numbers_of(field(annotation, "bbox"), "bbox");
  const json& outline = field(annotation, "segmentation");
  if (v.size() == 4 && (v[2] != 0 || v[3] != 0 || outline.empty()))
    return box_turned(box_from_corner(v[0], v[1], v[2], v[3]),
                      number_or_zero(field(annotation, "attributes"), "rotation"));
  if (!outline.empty())
    return outline.is_object() ? box_of_mask(outline) : box_round(numbers_of(outline, "segmentation"));
  const std::vector<double> joints = numbers_of(field(annotation, "keypoints"), "keypoints");
  if (!v.empty() || joints.empty()) throw Error("bbox is not four numbers");
  std::vector<double> marked;
  for (size_t i = 0; i + 2 < joints.size(); i += 3) {
    if (joints[i + 2] > 0) marked.insert(marked.end(), {joints[i], joints[i + 1]});
  }
  return box_round(marked);
}

Object coco_object(const json& annotation, const std::map<std::string, std::string>& labels) {
  const std::string category = text_of(annotation, "category_id");
  const auto label = labels.find(category);
  if (label == labels.end())
    throw Error(fmt::format("category_id \"{}\" is not among the categories", category));
  // `convert` marks a difficult box as a crowd too, for the programs that know only that.
  const bool difficult = is_set(text_of(annotation, "difficult"));
  return {label->second, coco_box(annotation), difficult || is_set(text_of(annotation, "ignore")),
          !difficult && is_set(text_of(annotation, "iscrowd"))};
}

std::map<std::string, std::string> read_categories(const json& categories) {
  std::map<std::string, std::string> labels;
  for (const json& category : categories) {
    const std::string id = text_of(category, "id");
    const std::string name = text_of(category, "name");
    if (!name.empty() && labels.emplace(id, name).first->second != name)
      throw Error(fmt::format(R"(category id {} is both "{}" and "{}")", id, labels[id], name));
  }
  return labels;
}

}  // namespace

Reading read_coco(const JsonFile& file) {
  const json& images = field(file.root, "images");
  const json& annotations = field(file.root, "annotations");
  if (!images.is_array() || !annotations.is_array()) return {};
  // COCO's own download has captions beside the boxes.
  if (!annotations.empty() && annotations[0].contains("caption") && !file.root.contains("categories"))
    return {};
  Dataset dataset;
  const auto labels = read_categories(field(file.root, "categories"));

  for (const auto& [id, label] : labels) {
    constexpr double kLargestId = 1e15;
    if (const auto number = parse_number(id); number && std::abs(*number) < kLargestId)
      dataset.classes.push_back({label, std::llround(*number)});
  }

  std::map<std::string, size_t> index_of;
  std::set<size_t> ambiguous;
  for (size_t i = 0; i < images.size(); ++i) {
    const json& image = images[i];
    dataset.pictures.push_back({.path = text_of(image, "file_name"),
                                .width = stated_side(number_or_zero(image, "width")),
                                .height = stated_side(number_or_zero(image, "height")),
                                .origin = file.origin("images", i, image)});
    const size_t first = index_of.emplace(text_of(image, "id"), i).first->second;
    if (dataset.pictures[first].path != dataset.pictures[i].path) ambiguous.insert({first, i});
  }
  for (size_t i = 0; i < annotations.size(); ++i) {
    const Origin origin = file.origin("annotations", i, annotations[i]);
    if (const auto owner = index_of.find(text_of(annotations[i], "image_id")); owner != index_of.end()) {
      add_object(dataset, dataset.pictures[owner->second], origin,
                 [&] { return coco_object(annotations[i], labels); });
    } else {
      dataset.problems.push_back({origin, "its image_id is not among the images; left out"});
    }
  }
  for (auto index = ambiguous.rbegin(); index != ambiguous.rend(); ++index) {
    dataset.problems.push_back({dataset.pictures[*index].origin, "another image has the same id; left out"});
    dataset.pictures.erase(dataset.pictures.begin() + static_cast<ptrdiff_t>(*index));
  }
  return dataset;
}

}  // namespace subcat::train
