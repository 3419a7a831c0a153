#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>
#include "subcat/export.h"

namespace subcat {

/// All files in and below `folder`, sorted, without hidden ones.
SUBCAT_API std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder);

/// Whether the file's extension is `extension`, in any letter case.
SUBCAT_API bool has_extension(const std::filesystem::path& path, std::string_view extension);

/// `folder / relative` if that exists in any letter case.
SUBCAT_API std::optional<std::filesystem::path> find_in(std::filesystem::path folder,
                                                        const std::filesystem::path& relative);

}  // namespace subcat
