#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace subcat::tool {

/// The bundled model that is best at a label, if any has it.
inline std::string bundled_model_for(const std::string& label) {
  return label == "face" || label == "person" ? label : "voc20";
}

/// `given`, or without it the one bundled model for all the labels.
inline std::string model_or_bundled(const std::string& given, const std::vector<std::string>& labels) {
  if (!given.empty()) return given;
  if (labels.empty()) return "person";
  return std::ranges::count(labels, labels[0]) == std::ssize(labels) ? bundled_model_for(labels[0]) : "voc20";
}

}  // namespace subcat::tool
