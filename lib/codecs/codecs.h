// Every picture format but JPEG. They need some 140 libraries, which take a tenth of a second to load, so
// they are a library of their own that is opened on first use.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

namespace subcat::train {

/// Decoders give grey, BGR or BGRA, of any depth. All throw Error with the cause.
struct Codecs {
  cv::Mat (*decode_heif)(std::string_view bytes);
  /// Its first frame.
  cv::Mat (*decode_gif)(std::string_view bytes);
  cv::Mat (*decode_other)(std::string_view bytes);
  /// `extension` has its dot.
  std::string (*encode)(const cv::Mat& pixels, const std::string& extension);
};

cv::Mat decode_heif(std::string_view bytes);
cv::Mat decode_gif(std::string_view bytes);

}  // namespace subcat::train
