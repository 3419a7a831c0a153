#pragma once

#include <opencv2/core/mat.hpp>

#include "subcat/box.h"
#include "subcat/image.h"
#include "train/common/random.h"

namespace subcat::train {

/// Where a picture lies in a square crop: crop = picture * scale + shift, along each axis.
struct CropView {
  int side = 0;
  float scale_x = 1;  ///< Negative for a mirror image.
  float scale_y = 1;
  float shift_x = 0;
  float shift_y = 0;

  /// Not clipped.
  Box operator()(const Box& box) const;
};

inline Box whole_of(cv::Size size) {
  return {0, 0, static_cast<float>(size.width), static_cast<float>(size.height)};
}

/// A view at about `scale`, stretched a little and perhaps mirrored. It shows `subject` if that fits, and
/// else a part of it, and as little beyond the picture's edge as it can.
CropView random_view(cv::Size picture, const Box& subject, float scale, int side, Random& random);
/// The same for a crop of which only this much will be kept.
CropView random_view(cv::Size picture, const Box& subject, float scale, cv::Size kept, Random& random);

/// The crop, which ends early at the right and the bottom if the picture does. `pixels` is the whole
/// `picture` at any resolution. The view is moved by under one of those pixels, to where they really went.
cv::Mat cut(const cv::Mat& pixels, cv::Size picture, CropView& view);

/// 8-bit RGB pixels, as a network takes them.
RgbImage planes_of(const cv::Mat& pixels);

/// Changes exposure, contrast, saturation and white balance as another camera might. Hues stay, as they may
/// be what tells labels apart.
void vary_light(cv::Mat& crop, Random& random);

/// Blurs it, greys it, darkens it or adds noise.
void degrade(cv::Mat& crop, Random& random);

}  // namespace subcat::train
