#pragma once

#include <filesystem>
#include <vector>

namespace subcat::tool {

namespace fs = std::filesystem;

using Path = fs::path;
using Paths = std::vector<Path>;

}  // namespace subcat::tool
