#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "subcat/image.h"

namespace subcat::train {

/// Judges by the extension, in any letter case.
bool is_image_file(const std::filesystem::path& path);

/// All files in and below `folder`, sorted, without hidden ones.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder);

/// Decodes to 8-bit grey, after EXIF rotation if `upright`. Throws Error for a missing, truncated,
/// undecodable or oversized file.
Image load_image(const std::filesystem::path& path, bool upright = true);

/// The same, to 8-bit BGR.
cv::Mat load_color_image(const std::filesystem::path& path, bool upright = true);

/// As load_image, or with `color` as planes of green, blue and red.
OwnedFrame load_frame(const std::filesystem::path& path, bool color, bool upright = true);

struct ImageSizes {
  cv::Size stored;
  std::optional<cv::Size> upright;  ///< Set if EXIF says to rotate or mirror the picture.
};

/// Decodes the whole file, and throws as load_image does.
ImageSizes examine_image(const std::filesystem::path& path);

/// Shares the pixels, which must not be written through the result.
inline cv::Mat as_mat(const ImageView& image) {
  return {image.height, image.width, CV_8U, const_cast<uint8_t*>(image.data),
          static_cast<size_t>(image.stride)};
}

inline ImageView as_view(const cv::Mat& grey) {
  return {grey.data, grey.cols, grey.rows, static_cast<ptrdiff_t>(grey.step)};
}

}  // namespace subcat::train
