#pragma once

#include "video/input.h"

namespace subcat::tool {

/// Folders stand for the pictures and videos in and below them, sorted; what else they hold is named on
/// standard error. Throws Error for one that has none.
std::vector<Input> list_inputs(const Paths& arguments, const Path& ca_file);

/// Text as a piece of a file's name: short, and with nothing that a path or a shell gives a meaning.
std::string safe_name(const std::string& text);

}  // namespace subcat::tool
