#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace subcat::train {

/// All files in and below `folder`, sorted, without hidden ones.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder);

/// Whether the file's extension is `extension`, in any letter case.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

/// `folder / relative` if that exists in any letter case.
std::optional<std::filesystem::path> find_in(std::filesystem::path folder,
                                             const std::filesystem::path& relative);

}  // namespace subcat::train
