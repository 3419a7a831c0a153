#include "dataset/csv_rows.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/text.h"
#include "subcat/error.h"

namespace subcat::train {
namespace {

class CsvParser {
 public:
  explicit CsvParser(char separator) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, separator);
    csv_set_space_func(&parser_, [](unsigned char c) -> int { return c == ' '; });
  }
  ~CsvParser() { csv_free(&parser_); }
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;

  void add_line(const std::string& line, int number) {
    if (!is_in_row()) open_.line = number;
    for (const std::string_view text : {std::string_view(line), std::string_view("\n")})
      csv_parse(&parser_, text.data(), text.size(), on_field, on_row, this);
  }
  bool is_in_row() const { return parser_.pstate != 0; }
  int line_of_row() const { return open_.line; }
  std::vector<CsvRow> finish() {
    csv_fini(&parser_, on_field, on_row, this);
    return std::move(rows_);
  }

 private:
  static void on_field(void* text, size_t size, void* self) {
    static_cast<CsvParser*>(self)->open_.fields.push_back(trimmed({static_cast<const char*>(text), size}));
  }
  static void on_row(int /*terminator*/, void* data) {
    auto& self = *static_cast<CsvParser*>(data);
    CsvRow row = std::exchange(self.open_, {});
    if (!std::ranges::all_of(row.fields, &std::string::empty)) self.rows_.push_back(std::move(row));
  }

  csv_parser parser_{};
  CsvRow open_;
  std::vector<CsvRow> rows_;
};

}  // namespace

std::vector<std::string> csv_fields(const std::string& line, char separator) {
  CsvParser parser(separator);
  parser.add_line(line, 1);
  const std::vector<CsvRow> rows = parser.finish();
  return rows.empty() ? std::vector<std::string>() : rows[0].fields;
}

char separator_of(const std::string& line) {
  return *std::ranges::max_element(std::string_view(",;\t|"), {},
                                   [&](char c) { return csv_fields(line, c).size(); });
}

std::vector<CsvRow> csv_rows(std::span<const std::string> lines, char separator, int first_line) {
  CsvParser parser(separator);
  for (const std::string& line : lines) parser.add_line(line, first_line++);
  if (parser.is_in_row())
    throw Error(fmt::format("a quote in line {} is never closed", parser.line_of_row()));
  return parser.finish();
}

std::vector<CsvRow> read_csv_rows(const std::filesystem::path& file) {
  const std::vector<std::string> lines = read_lines(file);
  const auto lines_parted_by = [&](char c) {
    return std::ranges::count_if(lines,
                                 [&](const std::string& line) { return csv_fields(line, c).size() > 1; });
  };
  try {
    return csv_rows(lines, *std::ranges::max_element(std::string_view(",;\t"), {}, lines_parted_by));
  } catch (const Error& error) {
    throw Error(file, error.what());
  }
}

}  // namespace subcat::train
