#pragma once

#include <string>

namespace subcat::tool {

/// Takes user names, passwords and tokens out of every URI in `text`.
std::string without_secrets(const std::string& text);

}  // namespace subcat::tool
