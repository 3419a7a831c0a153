#pragma once

#include <filesystem>
#include <string_view>

namespace subcat::train {

/// The name of the format that `bytes` begin with, such as "JPEG"; empty unless it is a picture's.
std::string_view picture_format(std::string_view bytes);

/// Whether its extension, in any letter case, is that of a picture, even of a kind that cannot be decoded.
bool is_image_file(const std::filesystem::path& path);

/// The Exif orientation, from 1 to 8, in a block that begins with a TIFF header; 1 if it has none.
int exif_orientation(std::string_view block);

}  // namespace subcat::train
