// The mark by which subcat knows the pictures and videos that it wrote.
#pragma once

#include <string>

#include "support/path.h"

namespace subcat::tool {

/// In a video, the encoder tag.
inline constexpr const char* kSoftware = "subcat";

/// Adds the tag to an encoded picture.
void add_software_tag(std::string& picture);

bool has_software_tag(const Path& picture_or_video);

}  // namespace subcat::tool
