#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace subcat::train {

/// Groups by category_key.
using GroupTable = std::map<std::string, std::set<std::string>>;

/// Equal for "/a/art_gallery/indoor", "art_gallery/indoor" and "Art gallery indoor".
std::string category_key(const std::string& category);

/// Reads rows of category and group, with commas, semicolons or tabs between them. Rows above a header that
/// names the two columns are skipped. Throws Error, naming the line, for a row that lacks either.
GroupTable read_group_table(const std::filesystem::path& file);

}  // namespace subcat::train
