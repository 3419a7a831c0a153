#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "subcat/export.h"

namespace subcat {

inline constexpr size_t kMaxSmallFileBytes = size_t{64} << 20;  ///< YAML, names and lists.
inline constexpr std::string_view kSpace = " \t\r\n";

SUBCAT_API std::string trimmed(std::string_view text, std::string_view padding = kSpace);

/// A key under which names that differ only in letter case or Unicode composition are equal.
SUBCAT_API std::string folded(std::string_view text);

/// A label as it is stored and shown: composed UTF-8, with spaces in place of control characters, trimmed.
SUBCAT_API std::string plain_label(std::string text);

/// A finite number in C notation, with optional space around it. A comma is a decimal one, unless it may part
/// thousands, as in 1,024; that gives nothing.
SUBCAT_API std::optional<double> parse_number(std::string_view text);

/// The pieces between runs of any of `separators`.
SUBCAT_API std::vector<std::string> words_of(std::string_view text, std::string_view separators);

/// The lines of UTF-8 text, trimmed, without a byte order mark. Empty lines are kept, for numbering.
/// Throws Error for another encoding.
SUBCAT_API std::vector<std::string> split_lines(std::string_view text, std::string_view padding = kSpace);

/// The same for a file; errors name it.
SUBCAT_API std::vector<std::string> read_lines(const std::filesystem::path& path);

}  // namespace subcat
