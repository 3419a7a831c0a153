#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace subcat::train {

std::string trimmed(std::string_view text);

/// A key under which names that differ only in letter case or Unicode composition are equal.
std::string folded(std::string_view text);

/// A label as it is stored and shown: composed UTF-8, with spaces in place of control characters, trimmed.
std::string plain_label(std::string text);

/// A finite number in C notation, with optional space around it.
std::optional<double> parse_number(std::string_view text);

/// The lines of UTF-8 text, trimmed, without a byte order mark. Empty lines are kept, for numbering.
/// Throws Error for another encoding.
std::vector<std::string> split_lines(std::string_view text);

/// The same for a file; errors name it.
std::vector<std::string> read_lines(const std::filesystem::path& path);

}  // namespace subcat::train
