// Synthesised pictures with the statistics of ordinary scenes, which keep a tuned network quiet on what its
// own data never shows. They are square tiles of one JPEG file.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace subcat::train {

inline constexpr int kBackgroundSide = 192;

/// The tiles in RGB. The file lies beside the bundled base network.
std::vector<cv::Mat> bundled_backgrounds();

}  // namespace subcat::train
