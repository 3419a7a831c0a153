#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "subcat/error.h"

namespace subcat {

inline constexpr int kMaxNesting = 64;

/// Parses untrusted JSON. Copying and printing a value recurse, so deep nesting is refused first.
inline nlohmann::json parse_json(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      i += c == '\\' ? 1 : 0;
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && ++depth > kMaxNesting) {
      throw Error("JSON is nested more than " + std::to_string(kMaxNesting) + " deep");
    }
  }
  return nlohmann::json::parse(text);
}

/// The library's message without its identifier.
inline std::string describe(const nlohmann::json::exception& error) {
  const std::string message = error.what();
  return message.substr(message.find("] ") + 2);
}

/// Bytes that are not UTF-8, which file names may hold, become U+FFFD.
template <typename Json>
std::string dump_json(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace subcat
