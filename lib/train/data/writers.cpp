#include "train/data/writers.h"

#include <fmt/format.h>
#include <glib.h>
#include <yaml-cpp/yaml.h>

#include <fstream>
#include <pugixml.hpp>
#include <sstream>

#include "io/bounded_json.h"
#include "train/data/picture_format.h"
#include "train/data/splits.h"
#include "train/data/text.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

Picture as_shown(Picture picture) {
  if (picture.upright) return picture;
  const cv::Size stored(picture.width, picture.height);
  for (Object& object : picture.objects) object.box = upright_box(object.box, stored, picture.orientation);
  if (picture.orientation > 4) std::swap(picture.width, picture.height);
  return picture;
}

size_t index_in(const std::vector<std::string>& labels, const std::string& label) {
  return std::ranges::find(labels, label) - labels.begin();
}

double to_thousandths(double value) { return std::round(1000 * value) / 1000; }

void save(const fs::path& file, const std::string& text) {
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << text).flush())
    throw Error(file, fmt::format("cannot be written: {}", g_strerror(errno)));
}

std::string as_yolo(const Picture& picture, const std::vector<std::string>& labels) {
  const double width = picture.width;
  const double height = picture.height;
  std::string text;
  for (const Object& object : picture.objects) {
    if (!object.counts()) continue;
    const Box& box = object.box;
    text +=
        fmt::format("{} {:.7f} {:.7f} {:.7f} {:.7f}\n", index_in(labels, object.label),
                    box.center_x() / width, box.center_y() / height, box.width / width, box.height / height);
  }
  return text;
}

std::string as_data_yaml(const std::vector<std::string>& labels, const std::string& split) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << split << "images/" + split << "nc" << labels.size() << "names" << YAML::BeginSeq;
  for (const std::string& label : labels) yaml << YAML::DoubleQuoted << label;
  yaml << YAML::EndSeq << YAML::EndMap;
  return std::string(yaml.c_str()) + '\n';
}

std::string as_voc(const Picture& picture, const std::string& name) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("annotation");
  const auto add = [](pugi::xml_node parent, const char* tag, const auto& value) {
    parent.append_child(tag).text().set(fmt::to_string(value).c_str());
  };
  add(root, "filename", name);
  const pugi::xml_node size = root.append_child("size");
  add(size, "width", picture.width);
  add(size, "height", picture.height);
  add(size, "depth", 3);
  for (const Object& object : picture.objects) {
    pugi::xml_node node = root.append_child("object");
    add(node, "name", object.label);
    add(node, "difficult", object.counts() ? 0 : 1);
    if (object.crowd) add(node, "iscrowd", 1);
    const Box box = rounded(object.box);
    const pugi::xml_node corners = node.append_child("bndbox");
    add(corners, "xmin", std::lround(box.x) + 1);
    add(corners, "ymin", std::lround(box.y) + 1);
    add(corners, "xmax", std::lround(box.right()));
    add(corners, "ymax", std::lround(box.bottom()));
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace

// An entry at a time, as a whole document would take gigabytes.
std::string as_coco(const Dataset& dataset, const std::vector<std::string>& labels,
                    const std::function<std::string(size_t)>& name_of) {
  using Json = nlohmann::ordered_json;
  std::string images, annotations, categories;
  const auto add = [](std::string& list, const Json& entry) {
    list += (list.empty() ? "\n" : ",\n") + dump_json(entry);
  };
  for (size_t i = 0; i < labels.size(); ++i) add(categories, {{"id", i + 1}, {"name", labels[i]}});
  size_t boxes = 0;
  for (size_t i = 0; i < dataset.pictures.size(); ++i) {
    const Picture picture = as_shown(dataset.pictures[i]);
    add(images,
        {{"id", i + 1}, {"file_name", name_of(i)}, {"width", picture.width}, {"height", picture.height}});
    for (const Object& object : picture.objects) {
      const Box& box = object.box;
      Json entry = {{"id", ++boxes},
                    {"image_id", i + 1},
                    {"category_id", index_in(labels, object.label) + 1},
                    {"bbox",
                     {to_thousandths(box.x), to_thousandths(box.y), to_thousandths(box.width),
                      to_thousandths(box.height)}},
                    {"area", to_thousandths(box.area())},
                    {"iscrowd", object.counts() ? 0 : 1}};
      if (object.difficult && !object.crowd) entry["difficult"] = 1;
      add(annotations, entry);
    }
  }
  return fmt::format("{{\"info\": {{}},\n\"categories\": [{}],\n\"images\": [{}],\n\"annotations\": [{}]}}\n",
                     categories, images, annotations);
}

std::vector<std::string> distinct_names(const Dataset& dataset) {
  // These stems would be taken for a list of names, or for MOTChallenge's truth.
  std::map<std::string, int> taken = {{"classes", 1}, {"labels", 1}, {"names", 1}, {"gt", 1}};
  std::vector<std::string> names;
  for (const Picture& picture : dataset.pictures) {
    g_autofree char* valid = g_utf8_make_valid(
        (picture.name.empty() ? picture.path : fs::path(picture.name)).filename().c_str(), -1);
    const fs::path own = trimmed(valid, " .");
    std::string first = is_image_file(own) ? own.stem() : own;
    std::ranges::replace(first, '\\', '_');
    std::string stem = first;
    for (int& uses = taken[folded(first)]; taken[folded(stem)]++ > 0;)
      stem = fmt::format("{}-{}", first, stem == first ? uses : ++uses);
    names.push_back(stem + (is_image_file(own) ? own.extension().string() : ".jpg"));
  }
  return names;
}

void write_dataset(const Dataset& dataset, const std::vector<std::string>& labels, ExportFormat format,
                   const fs::path& folder) try {
  const std::vector<std::string> names = distinct_names(dataset);
  const std::string usual = canonical_split(split_in(dataset.split));
  const std::string split = usual == "val" || usual == "test" ? usual : "train";
  const fs::path pictures = format == ExportFormat::kVoc    ? "JPEGImages"
                            : format == ExportFormat::kYolo ? "images/" + split
                                                            : "images";
  fs::create_directories(folder / pictures);
  for (size_t i = 0; i < names.size(); ++i) {
    const Picture picture = as_shown(dataset.pictures[i]);
    fs::copy_file(picture.path, folder / pictures / names[i]);
    fs::permissions(folder / pictures / names[i], fs::perms::owner_write, fs::perm_options::add);
    const std::string stem = fs::path(names[i]).stem();
    if (format == ExportFormat::kYolo)
      save(folder / "labels" / split / (stem + ".txt"), as_yolo(picture, labels));
    if (format == ExportFormat::kVoc)
      save(folder / "Annotations" / (stem + ".xml"), as_voc(picture, names[i]));
  }
  if (format == ExportFormat::kCoco)
    save(folder / "annotations.json",
         as_coco(dataset, labels, [&](size_t i) { return pictures / names[i]; }));
  if (format == ExportFormat::kYolo) save(folder / "data.yaml", as_data_yaml(labels, split));
} catch (const fs::filesystem_error& error) {
  throw Error(error.path2().empty() ? error.path1() : error.path2(),
              "cannot be written: " + error.code().message());
}

std::vector<std::string> losses_of(const Dataset& dataset, ExportFormat format) {
  int incomplete = 0, ignored = 0, fractional = 0;
  for (const Picture& picture : dataset.pictures) {
    incomplete += picture.use == Use::kBoxes ? 1 : 0;
    for (const Object& object : picture.objects) {
      ignored += object.counts() ? 0 : 1;
      const Box whole = rounded(object.box);
      fractional += std::max({std::abs(whole.x - object.box.x), std::abs(whole.y - object.box.y),
                              std::abs(whole.right() - object.box.right()),
                              std::abs(whole.bottom() - object.box.bottom())}) > 0.01F
                        ? 1
                        : 0;
    }
  }
  std::vector<std::string> losses;
  if (incomplete > 0)
    losses.push_back(fmt::format("pictures with an object that could not be read now look fully labelled: {}",
                                 incomplete));
  if (format == ExportFormat::kYolo && ignored > 0)
    losses.push_back(fmt::format(
        "YOLO has no difficult or crowd boxes, so their areas become background: {} left out", ignored));
  if (format == ExportFormat::kVoc && fractional > 0)
    losses.push_back(fmt::format("VOC has only whole pixels: {} boxes rounded", fractional));
  return losses;
}

}  // namespace subcat::train
