// The mark by which subcat knows the pictures and videos that it wrote.
#pragma once

#include <string>

#include "console/path.h"

namespace subcat::tool {

/// In a video, the encoder tag.
inline constexpr const char* kSoftware = "subcat";
/// That of a camera's recording, which cannot be made again.
inline constexpr const char* kRecordingSoftware = "subcat camera";

/// Adds the tag to an encoded picture.
void add_software_tag(std::string& picture);

/// One of the two; else empty.
std::string software_of(const Path& picture_or_video);

}  // namespace subcat::tool
