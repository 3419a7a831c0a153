#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>

#include "picture/codecs/color_space.h"
#include "subcat/box.h"

namespace subcat::train {

/// Given a picture's size, says by what factor it could be reduced. A decoder may reduce it by less.
using Reduction = std::function<int(cv::Size)>;

/// A picture as its file holds it.
struct StoredPicture {
  cv::Mat pixels;       ///< 8-bit grey or BGR.
  cv::Size size;        ///< Before any reduction.
  int orientation = 1;  ///< Exif's, from 1 to 8.
  int reduction = 1;
  int pages = 1;  ///< Of the file.
  ColorSpace color;

  /// Turns it as a viewer would.
  void turn_upright();
};

inline cv::Size upright_size(cv::Size stored, int orientation) {
  return orientation > 4 ? cv::Size(stored.height, stored.width) : stored;
}

/// Where a box of the stored picture lies once that is upright.
Box upright_box(const Box& box, cv::Size stored, int orientation);

/// Deep pixels are stretched to their own range. Transparent ones go on white if the rest is dark, and else
/// on black. With `may_be_padded`, a fourth channel that is 0 everywhere is no alpha.
cv::Mat as_eight_bits(cv::Mat pixels, bool color, bool may_be_padded);

}  // namespace subcat::train
