// The files that describe a YOLO data set. A bad one throws Error, without the file's name.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace subcat::train {

/// Paths are as the file states them.
struct YoloDescription {
  std::vector<std::string> names;
  std::string names_file;
  std::map<std::string, std::vector<std::string>> splits;  ///< Folders or lists of pictures.
  std::string base;
};

/// Ultralytics' and Roboflow's `data.yaml`. Other YAML gives no splits.
YoloDescription read_data_yaml(const std::string& bytes);

/// Darknet's `.data`.
YoloDescription read_darknet_data(const std::string& bytes);

}  // namespace subcat::train
