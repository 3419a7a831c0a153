#pragma once

#include <opencv2/core/mat.hpp>

#include "support/path.h"

namespace subcat::tool {

bool names_a_picture_format(const Path& path);

/// Writes BGR pixels, with no metadata but the software tag, in the format that the name gives. Throws Error.
void publish_picture(const Path& path, const cv::Mat& pixels);

}  // namespace subcat::tool
