#pragma once

#include <opencv2/core/mat.hpp>

#include "picture/codecs/color_space.h"

namespace subcat::train {

/// Whether pixels in this space would look wrong if they were taken for sRGB.
bool differs_from_srgb(const ColorSpace& space);

/// BGR pixels in sRGB, from 8-bit BGR ones or from CMYK as JPEG stores it. HDR is tone-mapped. If the profile
/// is damaged or is for other channels, viewers ignore it, and the pixels are returned as they are.
cv::Mat to_srgb(const cv::Mat& pixels, const ColorSpace& space);

}  // namespace subcat::train
