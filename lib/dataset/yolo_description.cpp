#include "dataset/yolo_description.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "dataset/splits.h"
#include "io/files.h"
#include "io/folders.h"
#include "io/text.h"

namespace subcat::train {
namespace {

std::vector<std::string> names_in(const YAML::Node& list) {
  constexpr size_t kMaxClasses = 100000;
  std::vector<std::string> names;
  size_t position = 0;
  for (const auto& entry : list) {
    const size_t index = list.IsMap() ? entry.first.as<size_t>() : position++;
    if (index >= kMaxClasses) throw Error(fmt::format("class numbers must be below {}", kMaxClasses));
    names.resize(std::max(names.size(), index + 1));
    const YAML::Node name = list.IsMap() ? entry.second : YAML::Node(entry);
    names[index] = name.IsNull() ? "" : trimmed(name.as<std::string>());
  }
  return names;
}

}  // namespace

YoloDescription read_data_yaml(const std::string& bytes) try {
  YoloDescription description;
  const YAML::Node document = YAML::Load(bytes);
  if (!document.IsMap()) return description;
  bool has_classes = false;
  for (const auto& entry : document) {
    const auto name = entry.first.as<std::string>("");
    const std::string key = folded(name);
    const YAML::Node value = entry.second;
    const auto text = value.IsScalar() ? value.as<std::string>() : "";
    has_classes |= key == "names" || key == "nc";
    if (key == "names") {
      description.names_file = text;
      description.classes.names = names_in(value);
    } else if (key == "path") {
      description.base = text;
    } else if (key == "kpt_shape") {
      description.classes.keypoint_values =
          std::clamp(value[0].as<int>(), 0, 10000) * std::clamp(value[1].as<int>(), 0, 3);
    } else if (!key.empty() && (split_in(key) == key || has_extension(text, ".txt"))) {
      if (value.IsSequence()) description.splits[name] = value.as<std::vector<std::string>>();
      if (!text.empty()) description.splits[name] = {text};
    }
  }
  return has_classes ? description : YoloDescription();
} catch (const YAML::Exception& error) {
  throw Error(error.what());
}

YoloDescription read_darknet_data(const std::string& bytes) {
  YoloDescription description;
  for (const std::string& line : split_lines(bytes)) {
    const size_t equals = line.find('=');
    if (equals == std::string::npos) continue;
    const std::string key = folded(trimmed(line.substr(0, equals)));
    const std::string value = trimmed(line.substr(equals + 1));
    if (!key.empty() && split_in(key) == key) description.splits[key] = {value};
    if (key == "names") description.names_file = value;
  }
  return description;
}

bool is_yaml(const std::filesystem::path& file) {
  return has_extension(file, ".yaml") || has_extension(file, ".yml");
}

bool may_describe_yolo(const std::filesystem::path& file) {
  return is_yaml(file) || has_extension(file, ".data");
}

YoloDescription read_description(const std::filesystem::path& file) {
  const std::string bytes = read_file(file, kMaxSmallFileBytes);
  try {
    return is_yaml(file) ? read_data_yaml(bytes) : read_darknet_data(bytes);
  } catch (const Error& error) {
    throw Error(file, error.what());
  }
}

}  // namespace subcat::train
