#include "train/data/text.h"

#include <glib.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/files.h"
#include "subcat/error.h"
#include "train/data/dataset.h"

namespace subcat::train {

std::string trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(kSpace) - first + 1));
}

std::string folded(std::string_view text) {
  g_autofree char* valid = g_utf8_make_valid(std::string(text).c_str(), -1);
  g_autofree char* lower = g_utf8_casefold(valid, -1);
  g_autofree char* composed = g_utf8_normalize(lower, -1, G_NORMALIZE_NFC);
  return composed;
}

std::string plain_label(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char c) { return g_ascii_iscntrl(c); }, ' ');
  g_autofree char* valid = g_utf8_make_valid(trimmed(text).c_str(), -1);
  g_autofree char* composed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);
  return *composed == '\0' ? "?" : composed;
}

std::optional<double> parse_number(std::string_view text) {
  const std::string digits = trimmed(text);
  const char* end = digits.data() + digits.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(digits.data() + (digits.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::vector<std::string> split_lines(std::string_view text) {
  if (text.empty()) return {};
  if (!g_utf8_validate_len(text.data(), text.size(), nullptr))
    throw Error("not UTF-8 text; save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(trimmed(text.substr(0, end)));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  return lines;
}

std::vector<std::string> read_lines(const std::filesystem::path& path) {
  const std::string text = read_file(path, kMaxSmallFileBytes);
  try {
    return split_lines(text);
  } catch (const Error& error) {
    throw Error(path, error.what());
  }
}

}  // namespace subcat::train
