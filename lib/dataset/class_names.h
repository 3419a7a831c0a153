#pragma once

#include "dataset/formats/text_file.h"

namespace subcat::train {

/// classes.txt, obj.names and the like.
bool is_names_file(const std::filesystem::path& file);

/// A name a line. An empty line keeps its class number, except at the end.
std::vector<std::string> read_names(const std::filesystem::path& file);

/// From the nearest names file, or YAML with names, in `folder` or above it, as far as the parent of `top`.
/// Throws Error if one folder has two that disagree.
ClassList classes_near(const std::filesystem::path& folder, const std::filesystem::path& top);

}  // namespace subcat::train
