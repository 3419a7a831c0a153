#pragma once

#include <string>
#include <string_view>

namespace subcat::tool {

/// Whether a file ends before its own structure does, which demuxers take for a normal end. False for formats
/// that do not tell.
bool is_cut_short(std::string_view bytes, const std::string& media_type);

}  // namespace subcat::tool
