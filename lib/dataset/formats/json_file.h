#pragma once

#include <nlohmann/json.hpp>

#include "dataset/formats/reading.h"

namespace subcat::train {

struct JsonFile {
  /// Throws Error for bad JSON.
  JsonFile(std::string_view bytes, const std::filesystem::path& file);

  /// Names an entry of a list.
  Origin origin(std::string_view list, size_t index, const nlohmann::json& item) const;

  std::string path;
  nlohmann::json root;
};

/// Null if it is missing.
const nlohmann::json& field(const nlohmann::json& object, const char* key);
/// A list's entries; none for anything else.
const nlohmann::json::array_t& items(const nlohmann::json& list);
/// 7, 7.0 and "7" give the same. Empty unless it is a string, a number or a truth value.
std::string text_of(const nlohmann::json& value);
inline std::string text_of(const nlohmann::json& object, const char* key) {
  return text_of(field(object, key));
}
/// Throws Error unless it is a number.
double number_of(const nlohmann::json& object, const char* key);
/// 0 if it is missing.
double number_or_zero(const nlohmann::json& object, const char* key);
/// All numbers in a list and in the lists within it. Throws Error if it holds anything else.
std::vector<double> numbers_of(const nlohmann::json& list, std::string_view what);

Reading read_coco(const JsonFile& file);
Reading read_create_ml(const JsonFile& file);
Reading read_fiftyone(const JsonFile& file);
Reading read_label_studio(const JsonFile& file);
Reading read_labelme(const JsonFile& file);

}  // namespace subcat::train
