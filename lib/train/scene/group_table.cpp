#include "train/scene/group_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "dataset/csv_rows.h"
#include "io/text.h"
#include "subcat/error.h"

namespace subcat::train {
namespace {

size_t column_named(const std::vector<std::string>& fields, const char* name) {
  return std::find_if(fields.begin(), fields.end(),
                      [&](const auto& field) { return folded(field) == name; }) -
         fields.begin();
}

}  // namespace

std::string category_key(const std::string& category) {
  std::string key = folded(category);
  std::replace(key.begin(), key.end(), '\\', '/');
  if (key.starts_with('/')) key.erase(0, 1);
  if (key.size() > 2 && key[1] == '/' && key[0] == key[2]) key.erase(0, 2);
  std::replace_if(
      key.begin(), key.end(), [](char c) { return c == '/' || c == ' ' || c == '-'; }, '_');
  return key;
}

GroupTable read_group_table(const std::filesystem::path& file) {
  const std::vector<CsvRow> rows = read_csv_rows(file);
  const auto is_header = [](const CsvRow& row) {
    return std::max(column_named(row.fields, "category"), column_named(row.fields, "group")) <
           row.fields.size();
  };
  const auto header = std::find_if(rows.begin(), rows.end(), is_header);
  const bool headed = header != rows.end();
  const size_t category = headed ? column_named(header->fields, "category") : 0;
  const size_t group = headed ? column_named(header->fields, "group") : 1;

  GroupTable table;
  for (const CsvRow& row : std::span(headed ? header : rows.begin(), rows.end())) {
    if (is_header(row)) continue;
    const std::vector<std::string>& fields = row.fields;
    if (fields.size() <= std::max(category, group) || fields[category].empty() || fields[group].empty())
      throw Error(file, fmt::format("line {} needs a category and a group", row.line));
    table[category_key(fields[category])].insert(fields[group]);
  }
  if (table.empty()) throw Error(file, "has no rows of category and group");
  return table;
}

}  // namespace subcat::train
