#pragma once

#include <filesystem>

#include "io/folders.h"
#include "picture/picture_format.h"
#include "picture/stored_picture.h"
#include "subcat/image.h"

namespace subcat::train {

/// Decodes a file of any format, which its content tells. Throws Error for a missing, truncated, undecodable
/// or oversized one.
StoredPicture load_picture(const std::filesystem::path& path, bool color, const Reduction& reduction = {},
                           int page = 0);

/// Grey, after EXIF rotation if `upright`.
Image load_image(const std::filesystem::path& path, bool upright = true);

/// The same, to BGR.
cv::Mat load_color_image(const std::filesystem::path& path, bool upright = true,
                         const Reduction& reduction = {});

/// As load_image, or with `color` as planes of green, blue and red.
OwnedFrame load_frame(const std::filesystem::path& path, bool color, bool upright = true);

/// In the format of `extension`, which is in lower case and has its dot. Throws Error.
std::string encode_picture(const cv::Mat& pixels, const std::string& extension);

/// To a TIFF file that is open for reading and writing, and may be empty. Throws Error.
void append_page(int descriptor, const cv::Mat& bgr);

/// Whether a file's bytes are a GIF, PNG or AVIF of several frames.
bool is_animation(std::string_view bytes);

/// Shares the pixels, which must not be written through the result.
inline cv::Mat as_mat(const ImageView& image) {
  return {image.height, image.width, CV_8U, const_cast<uint8_t*>(image.data),
          static_cast<size_t>(image.stride)};
}

inline ImageView as_view(const cv::Mat& grey) {
  return {grey.data, grey.cols, grey.rows, static_cast<ptrdiff_t>(grey.step)};
}

/// Of grey or BGR pixels.
inline FrameView as_frame(const cv::Mat& pixels) {
  return {as_view(pixels), pixels.channels() == 1 ? kGrey : kBgr};
}

/// A copy of a frame in BGR, stretched to `size`.
cv::Mat bgr_of(const FrameView& frame, cv::Size size);

}  // namespace subcat::train
