#include "train/data/yolo_description.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "subcat/error.h"
#include "train/data/text.h"

namespace subcat::train {

YoloDescription read_data_yaml(const std::string& bytes) try {
  constexpr size_t kMaxClasses = 100000;
  YoloDescription description;
  const YAML::Node document = YAML::Load(bytes);
  if (!document.IsMap() || !document["names"]) return description;
  const YAML::Node names = document["names"];
  size_t position = 0;
  for (const auto& entry : names) {
    const size_t index = names.IsMap() ? entry.first.as<size_t>() : position++;
    if (index >= kMaxClasses) throw Error(fmt::format("class numbers must be below {}", kMaxClasses));
    description.names.resize(std::max(description.names.size(), index + 1));
    const YAML::Node name = names.IsMap() ? entry.second : YAML::Node(entry);
    description.names[index] = name.IsNull() ? "" : trimmed(name.as<std::string>());
  }
  for (const char* key : {"train", "val", "valid", "test"}) {
    const YAML::Node sources = document[key];
    if (!sources || sources.IsNull()) continue;
    description.splits[key] = sources.IsSequence() ? sources.as<std::vector<std::string>>()
                                                   : std::vector{sources.as<std::string>()};
  }
  description.base = document["path"].as<std::string>("");
  return description;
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
    if (key == "train" || key == "valid" || key == "test") description.splits[key] = {value};
    if (key == "names") description.names_file = value;
  }
  return description;
}

}  // namespace subcat::train
