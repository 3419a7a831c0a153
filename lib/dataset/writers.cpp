#include "subcat/dataset.h"

#include <fmt/format.h>
#include <glib.h>
#include <yaml-cpp/yaml.h>

#include <fstream>
#include <pugixml.hpp>
#include <sstream>

#include "dataset/splits.h"
#include "io/bounded_json.h"
#include "io/text.h"
#include "picture/likeness.h"
#include "picture/picture_format.h"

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

// Labels that differ only in letter case are one, so a split may spell one otherwise than the list does.
class ClassIndex {
 public:
  explicit ClassIndex(const std::vector<Class>& classes) {
    for (size_t i = 0; i < classes.size(); ++i) places_.emplace(folded(classes[i].label), i);
  }
  size_t of(const Object& object) const { return places_.at(folded(object.label)); }

 private:
  std::map<std::string, size_t> places_;
};

double to_thousandths(double value) { return std::round(1000 * value) / 1000; }

void save(const fs::path& file, const std::string& text) {
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << text).flush())
    throw Error(file, fmt::format("cannot be written: {}", g_strerror(errno)));
}

std::string as_yolo(const Picture& picture, const ClassIndex& index) {
  const double width = picture.width;
  const double height = picture.height;
  std::string text;
  for (const Object& object : picture.objects) {
    if (!object.counts()) continue;
    const Box& box = object.box;
    text += fmt::format("{} {:.7f} {:.7f} {:.7f} {:.7f}\n", index.of(object), box.center_x() / width,
                        box.center_y() / height, box.width / width, box.height / height);
  }
  return text;
}

// Ultralytics needs both splits. CVAT takes any other key, such as nc, for one more.
std::string as_data_yaml(const std::vector<Class>& classes, const std::string& split) {
  YAML::Emitter yaml;
  yaml << YAML::Comment(
      "Only one split is here. Point train and val at different pictures before you trust a figure.");
  yaml << YAML::BeginMap << "train"
       << "images/" + split << "val"
       << "images/" + split << "names" << YAML::BeginSeq;
  for (const Class& entry : classes) yaml << YAML::DoubleQuoted << entry.label;
  yaml << YAML::EndSeq << YAML::EndMap;
  return std::string(yaml.c_str()) + '\n';
}

std::string as_text(const pugi::xml_document& document, unsigned flags = pugi::format_default) {
  std::ostringstream text;
  document.save(text, "  ", flags);
  return text.str();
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
  return as_text(document);
}

// Label Studio serves the picture from its root of local files, and measures in per cent.
nlohmann::ordered_json as_studio_task(const Picture& picture, const std::string& name,
                                      const std::vector<Class>& classes, const ClassIndex& index) {
  using Json = nlohmann::ordered_json;
  const double width = picture.width / 100.0;
  const double height = picture.height / 100.0;
  Json regions = Json::array();
  for (const Object& object : picture.objects) {
    if (!object.counts()) continue;
    const Box& box = object.box;
    regions.push_back({{"id", fmt::format("box{}", regions.size())},
                       {"type", "rectanglelabels"},
                       {"from_name", "label"},
                       {"to_name", "image"},
                       {"original_width", picture.width},
                       {"original_height", picture.height},
                       {"value",
                        {{"x", box.x / width},
                         {"y", box.y / height},
                         {"width", box.width / width},
                         {"height", box.height / height},
                         {"rotation", 0},
                         {"rectanglelabels", {classes[index.of(object)].label}}}}});
  }
  g_autofree char* escaped = g_uri_escape_string(name.c_str(), nullptr, FALSE);
  return {{"data", {{"image", fmt::format("/data/local-files/?d=images/{}", escaped)}}},
          {"annotations", Json::array({{{"result", regions}}})}};
}

std::string as_studio_config(const std::vector<Class>& classes) {
  pugi::xml_document document;
  document.load_string(
      R"(<View><Image name="image" value="$image"/><RectangleLabels name="label" toName="image"/></View>)");
  pugi::xml_node labels = document.child("View").child("RectangleLabels");
  for (const Class& entry : classes)
    labels.append_child("Label").append_attribute("value") = entry.label.c_str();
  return as_text(document, pugi::format_indent | pugi::format_no_declaration);
}

}  // namespace

// An entry at a time, as a whole document would take gigabytes.
std::string as_coco(const Dataset& dataset, const std::vector<Class>& classes,
                    const std::function<std::string(size_t)>& name_of) {
  using Json = nlohmann::ordered_json;
  std::string images, annotations, categories;
  const auto add = [](std::string& list, const Json& entry) {
    list += (list.empty() ? "\n" : ",\n") + dump_json(entry);
  };
  for (const Class& entry : classes) add(categories, {{"id", entry.id}, {"name", entry.label}});
  const ClassIndex index(classes);
  size_t boxes = 0;
  for (size_t i = 0; i < dataset.pictures.size(); ++i) {
    const Picture picture = as_shown(dataset.pictures[i]);
    add(images,
        {{"id", i + 1}, {"file_name", name_of(i)}, {"width", picture.width}, {"height", picture.height}});
    for (const Object& object : picture.objects) {
      const Box& box = object.box;
      Json entry = {{"id", ++boxes},
                    {"image_id", i + 1},
                    {"category_id", classes[index.of(object)].id},
                    {"bbox",
                     {to_thousandths(box.x), to_thousandths(box.y), to_thousandths(box.width),
                      to_thousandths(box.height)}},
                    {"area", to_thousandths(box.area())},
                    {"segmentation", Json::array()},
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
    // Lists of pictures are parted at spaces.
    std::ranges::replace_if(
        first, [](char c) { return c == '\\' || g_ascii_isspace(c); }, '_');
    std::string stem = first;
    for (int& uses = taken[folded(first)]; taken[folded(stem)]++ > 0;)
      stem = fmt::format("{}-{}", first, stem == first ? uses : ++uses);
    names.push_back(stem + (is_image_file(own) ? own.extension().string() : ".jpg"));
  }
  return names;
}

const std::map<std::string, ExportFormat>& export_formats() {
  using enum ExportFormat;
  static const std::map<std::string, ExportFormat> formats = {
      {"coco", kCoco}, {"label-studio", kLabelStudio}, {"voc", kVoc}, {"yolo", kYolo}};
  return formats;
}

void write_dataset(const Dataset& dataset, const std::vector<Class>& classes, ExportFormat format,
                   const fs::path& folder) try {
  using enum ExportFormat;
  const std::vector<std::string> names = distinct_names(dataset);
  const std::string usual = canonical_split(split_in(dataset.split));
  const std::string split = usual == "val" || usual == "test" ? usual : "train";
  const fs::path pictures = folder / (format == kVoc           ? "JPEGImages"
                                      : format == kLabelStudio ? "images"
                                                               : "images/" + split);
  fs::create_directories(pictures);
  const ClassIndex index(classes);
  std::string stems, tasks;
  for (size_t i = 0; i < names.size(); ++i) {
    const Picture picture = as_shown(dataset.pictures[i]);
    fs::copy_file(picture.path, pictures / names[i]);
    fs::permissions(pictures / names[i], fs::perms::owner_write, fs::perm_options::add);
    const std::string stem = fs::path(names[i]).stem();
    stems += stem + '\n';
    if (format == kYolo) save(folder / "labels" / split / (stem + ".txt"), as_yolo(picture, index));
    if (format == kVoc) save(folder / "Annotations" / (stem + ".xml"), as_voc(picture, names[i]));
    if (format == kLabelStudio)
      tasks += (i > 0 ? ",\n" : "\n") + dump_json(as_studio_task(picture, names[i], classes, index));
  }
  std::vector<std::string> labels;
  std::ranges::transform(classes, std::back_inserter(labels), &Class::label);
  switch (format) {
    case kCoco:
      return save(folder / "annotations" / fmt::format("instances_{}.json", split),
                  as_coco(dataset, classes, [&](size_t i) { return names[i]; }));
    case kYolo:
      save(folder / "classes.txt", fmt::format("{}\n", fmt::join(labels, "\n")));
      return save(folder / "data.yaml", as_data_yaml(classes, split));
    case kVoc:
      // Without this, CVAT's reader knows only VOC's own twenty labels.
      save(folder / "dataset_meta.json", dump_json(nlohmann::json{{"labels", labels}}) + '\n');
      return save(folder / "ImageSets/Main" / (split + ".txt"), stems);
    case kLabelStudio:
      save(folder / "label_config.xml", as_studio_config(classes));
      return save(folder / "tasks.json", "[" + tasks + "\n]\n");
  }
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
  if ((format == ExportFormat::kYolo || format == ExportFormat::kLabelStudio) && ignored > 0)
    losses.push_back(fmt::format(
        "this format has no difficult or crowd boxes, so their areas become background: {} left out",
        ignored));
  if (format == ExportFormat::kVoc && fractional > 0)
    losses.push_back(fmt::format("VOC has only whole pixels: {} boxes rounded", fractional));
  return losses;
}

}  // namespace subcat::train
