#pragma once

#include <string>
#include <string_view>

#include "picture/stored_picture.h"

namespace subcat::train {

/// The pixels are empty for CMYK without a profile. Throws Error with the cause if the picture
/// is oversized or any of its pixels are missing, which OpenCV would fill with grey.
StoredPicture decode_jpeg(std::string_view bytes, bool color, const Reduction& reduction = {});

/// From 8-bit grey or BGR.
std::string encode_jpeg(const cv::Mat& pixels, int quality);

}  // namespace subcat::train
