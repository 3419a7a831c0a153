#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

namespace subcat::train {

struct Jpeg {
  cv::Mat pixels;       ///< As stored: grey, BGR or, whatever was asked, CMYK.
  int orientation = 1;  ///< Exif's, from 1 to 8.
};

inline bool is_jpeg(std::string_view bytes) { return bytes.starts_with("\xFF\xD8"); }

/// Throws Error with the cause if the picture is oversized or any of its pixels are missing, which OpenCV
/// would fill with grey.
Jpeg decode_jpeg(std::string_view bytes, bool color);

/// The pixels as a viewer shows them.
cv::Mat turned_upright(const cv::Mat& pixels, int orientation);

}  // namespace subcat::train
