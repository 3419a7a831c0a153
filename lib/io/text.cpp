#include "io/text.h"

#include <glib.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/files.h"
#include "subcat/error.h"

namespace subcat {

std::string trimmed(std::string_view text, std::string_view padding) {
  const size_t first = text.find_first_not_of(padding);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(padding) - first + 1));
}

std::string folded(std::string_view text) {
  // Nearly every name is ASCII, and a large set has millions.
  if (std::ranges::all_of(text, [](char c) { return static_cast<signed char>(c) > 0; })) {
    std::string lower(text);
    for (char& c : lower) c = static_cast<char>(g_ascii_isupper(c) ? c - 'A' + 'a' : c);
    return lower;
  }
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
  std::string digits = trimmed(text);
  if (const size_t comma = digits.find(','); comma != std::string::npos) {
    const bool may_part_thousands = digits.size() - comma == 4 && comma > 0 && comma <= 2 && digits[0] > '0';
    if (!may_part_thousands) digits[comma] = '.';
  }
  const char* end = digits.data() + digits.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(digits.data() + (digits.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::vector<std::string> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> words;
  for (size_t start = 0; (start = text.find_first_not_of(separators, start)) != std::string_view::npos;)
    start += words.emplace_back(text.substr(start, text.find_first_of(separators, start) - start)).size();
  return words;
}

std::vector<std::string> split_lines(std::string_view text, std::string_view padding) {
  if (text.empty()) return {};
  if (!g_utf8_validate_len(text.data(), text.size(), nullptr))
    throw Error("not UTF-8 text; save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(trimmed(text.substr(0, end), padding));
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

}  // namespace subcat
