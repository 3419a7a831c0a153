// Checked reading of a model's description.
#pragma once

#include <fmt/core.h>

#include <cmath>

#include "detect/validation.h"
#include "io/bounded_json.h"

namespace subcat::model_fields {

/// No sum of such values overflows a float.
inline constexpr double kLargest = 1e9;

using subcat::require;

template <typename T = float>
T in_range(const nlohmann::json& value, std::string_view name, double least = -kLargest,
           double most = kLargest) {
  const double number = value;
  if (!(number >= least && number <= most)) {
    throw Error(fmt::format("invalid model: {} must be from {} to {}", name, least, most));
  }
  return static_cast<T>(number);
}

template <typename T = float>
T number(const nlohmann::json& object, const char* key, double least = -kLargest, double most = kLargest) {
  return in_range<T>(object.at(key), key, least, most);
}

inline const nlohmann::json& list(const nlohmann::json& object, const char* key, size_t least, size_t most) {
  const nlohmann::json& items = object.at(key);
  require(items.is_array() && items.size() >= least && items.size() <= most,
          fmt::format("{} must have {} to {} entries", key, least, most));
  return items;
}

inline std::string name(const nlohmann::json& object, const char* key) {
  std::string text = object.at(key);
  require(!text.empty() && text.find('\0') == std::string::npos, fmt::format("{} must be text", key));
  return text;
}

inline nlohmann::json encode(const Sigmoid& sigmoid) { return {{"a", sigmoid.a}, {"b", sigmoid.b}}; }

inline Sigmoid sigmoid(const nlohmann::json& object) {
  return {number(object, "a", -kLargest, -1e-9), number(object, "b")};
}

}  // namespace subcat::model_fields
