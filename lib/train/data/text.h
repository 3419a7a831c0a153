#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace subcat::train {

inline constexpr std::string_view kSpace = " \t\r\n";

std::string trimmed(std::string_view text, std::string_view padding = kSpace);

/// A key under which names that differ only in letter case or Unicode composition are equal.
std::string folded(std::string_view text);

/// A label as it is stored and shown: composed UTF-8, with spaces in place of control characters, trimmed.
std::string plain_label(std::string text);

/// A finite number in C notation, with optional space around it. A comma is a decimal one, unless it may part
/// thousands, as in 1,024; that gives nothing.
std::optional<double> parse_number(std::string_view text);

/// The pieces between runs of any of `separators`.
std::vector<std::string> words_of(std::string_view text, std::string_view separators);

/// The lines of UTF-8 text, trimmed, without a byte order mark. Empty lines are kept, for numbering.
/// Throws Error for another encoding.
std::vector<std::string> split_lines(std::string_view text, std::string_view padding = kSpace);

/// The same for a file; errors name it.
std::vector<std::string> read_lines(const std::filesystem::path& path);

}  // namespace subcat::train
