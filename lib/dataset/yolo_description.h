// The files that describe a YOLO data set.
#pragma once

#include "dataset/formats/text_file.h"

namespace subcat::train {

/// Paths are as the file states them.
struct YoloDescription {
  ClassList classes;
  std::string names_file;
  std::map<std::string, std::vector<std::string>> splits;  ///< Folders or lists of pictures.
  std::string base;
};

// These two throw Error without the file's name.

/// Ultralytics', Roboflow's and CVAT's `data.yaml`. Other YAML gives no splits.
YoloDescription read_data_yaml(const std::string& bytes);
/// Darknet's `.data`.
YoloDescription read_darknet_data(const std::string& bytes);

bool is_yaml(const std::filesystem::path& file);
bool may_describe_yolo(const std::filesystem::path& file);
/// Either, by its extension.
YoloDescription read_description(const std::filesystem::path& file);

}  // namespace subcat::train
