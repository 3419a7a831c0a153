#include "train/scene/group_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "subcat/error.h"
#include "train/data/text.h"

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
  std::vector<std::vector<std::string>> rows;
  const std::vector<std::string> lines = read_lines(file);
  const auto lines_split_by = [&](char c) {
    return std::count_if(lines.begin(), lines.end(),
                         [&](const auto& line) { return csv_fields(line, c).size() > 1; });
  };
  const char separator =
      std::max({',', ';', '\t'}, [&](char a, char b) { return lines_split_by(a) < lines_split_by(b); });
  rows.reserve(lines.size());
  for (const std::string& line : lines) rows.push_back(csv_fields(line, separator));
  const auto is_header = [](const auto& row) {
    return std::max(column_named(row, "category"), column_named(row, "group")) < row.size();
  };
  const auto header = std::find_if(rows.begin(), rows.end(), is_header);
  const bool headed = header != rows.end();
  const size_t category = headed ? column_named(*header, "category") : 0;
  const size_t group = headed ? column_named(*header, "group") : 1;

  GroupTable table;
  for (auto row = headed ? header : rows.begin(); row != rows.end(); ++row) {
    if (is_header(*row) ||
        std::all_of(row->begin(), row->end(), [](const auto& field) { return field.empty(); }))
      continue;
    if (row->size() <= std::max(category, group) || (*row)[category].empty() || (*row)[group].empty()) {
      throw Error(file, fmt::format("line {} needs a category and a group", row - rows.begin() + 1));
    }
    table[category_key((*row)[category])].insert((*row)[group]);
  }
  if (table.empty()) throw Error(file, "has no rows of category and group");
  return table;
}

}  // namespace subcat::train
