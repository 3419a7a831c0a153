#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace subcat::train {

struct CsvRow {
  int line = 0;                     ///< Where it begins.
  std::vector<std::string> fields;  ///< Without their quotes, and trimmed.
};

/// Of comma, semicolon, tab and bar, the one that parts a line into the most fields.
char separator_of(const std::string& line);
std::vector<std::string> csv_fields(const std::string& line, char separator);

/// The rows that are not empty, in lines that count from `first_line`. A quoted field may span lines. Throws
/// Error if one is never closed.
std::vector<CsvRow> csv_rows(std::span<const std::string> lines, char separator, int first_line = 1);
/// The same for a file, whose separator is the one that most lines have. Errors name it.
std::vector<CsvRow> read_csv_rows(const std::filesystem::path& file);

}  // namespace subcat::train
