#include "dataset/formats/json_file.h"

#include <fmt/core.h>

#include "io/bounded_json.h"
#include "io/text.h"

namespace subcat::train {

using nlohmann::json;

JsonFile::JsonFile(std::string_view bytes, const std::filesystem::path& file) try
    : path(file), root(parse_json(bytes)) {
} catch (const json::exception& error) {
  throw Error("not valid UTF-8 JSON: " + describe(error));
}

Origin JsonFile::origin(std::string_view list, size_t index, const json& item) const {
  const std::string id = text_of(item, "id");
  return {path, 0, fmt::format("{}[{}]{}", list, index, id.empty() ? "" : " (id " + id + ")")};
}

const json& field(const json& object, const char* key) {
  static const json missing;
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

const json::array_t& items(const json& list) {
  static const json::array_t none;
  return list.is_array() ? list.get_ref<const json::array_t&>() : none;
}

// Integers keep all their digits.
std::string text_of(const json& value) {
  if (value.is_string()) return trimmed(value.get_ref<const std::string&>());
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  if (value.is_number_unsigned()) return std::to_string(value.get<uint64_t>());
  return value.is_number() || value.is_boolean() ? value.dump() : "";
}

double number_of(const json& object, const char* key) {
  const json& value = field(object, key);
  return value.is_number() ? value.get<double>() : required_number(text_of(value), key);
}

double number_or_zero(const json& object, const char* key) {
  return parse_number(text_of(object, key)).value_or(0);
}

std::vector<double> numbers_of(const json& list, std::string_view what) {
  std::vector<double> numbers;
  for (const json& item : items(list)) {
    if (item.is_array()) {
      std::ranges::copy(numbers_of(item, what), std::back_inserter(numbers));
    } else {
      numbers.push_back(item.is_number() ? item.get<double>() : required_number(text_of(item), what));
    }
  }
  return numbers;
}

}  // namespace subcat::train
