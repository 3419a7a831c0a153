// Every picture format but JPEG. They need some 140 libraries, which take a tenth of a second to load, so
// they are a library of their own that is opened on first use.
#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

#include "picture/codecs/color_space.h"

namespace subcat::train {

struct EncodedPicture {
  std::filesystem::path path;
  std::string_view bytes;
  std::string_view format;  ///< As picture_format() names it.
};

struct DecodedPage {
  cv::Mat pixels;  ///< Grey, BGR or BGRA, of any depth.
  int pages = 1;
  ColorSpace color;
};

/// All throw Error with the cause.
struct Codecs {
  /// Of an animation, the first frame.
  DecodedPage (*decode)(const EncodedPicture& picture, int page);
  /// `extension` has its dot.
  std::string (*encode)(const cv::Mat& pixels, const std::string& extension);
  /// To a TIFF file that is open for reading and writing, and may be empty.
  void (*append_page)(int descriptor, const cv::Mat& bgr);
  bool (*is_animated_gif)(std::string_view bytes);
};

DecodedPage decode_heif(std::string_view bytes, int page);
DecodedPage decode_tiff(const EncodedPicture& picture, int page);
cv::Mat decode_gif(std::string_view bytes);
cv::Mat decode_with_opencv(std::string_view bytes);
void append_tiff_page(int descriptor, const cv::Mat& bgr);
bool is_animated_gif(std::string_view bytes);
/// Empty if there is none. Throws Error for an animated WebP, of which no frame can be decoded.
std::string icc_profile_of(const EncodedPicture& png_or_webp);

}  // namespace subcat::train
