#include "subcat/image.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "image/checks.h"
#include "image/color_scaler.h"
#include "kernels/luma.h"
#include "kernels/resample.h"
#include "subcat/error.h"

namespace subcat {

Image::Image(const ImageView& source) : Image(source.width, source.height) {
  for (int y = 0; y < height_; ++y) std::copy_n(source.row(y), width_, row(y));
}

void Image::reshape(int width, int height) {
  if (std::min(width, height) < 0) throw Error("a picture cannot have a negative side");
  pixels_.resize(static_cast<size_t>(width) * height);
  width_ = width;
  height_ = height;
}

ImageView luma(const FrameView& frame, Image& scratch) {
  require_readable(frame);
  if (frame.layout.step == 1 && frame.matrix != ColorMatrix::kGbr) return frame.pixels;
  scratch.reshape(frame.pixels.width, frame.pixels.height);
  kernels::extract_luma(frame, scratch);
  return scratch.view();
}

void resample(const ImageView& source, double scale, Image& result) {
  require_pixels(source.width, source.height);
  if (!(scale >= 0.5 && scale * std::max(source.width, source.height) < INT_MAX / 2))
    throw Error("a scale must be at least 0.5, and leave a size that can be stored");
  const auto side = [&](int length) { return std::max(1, static_cast<int>(std::lround(length * scale))); };
  result.reshape(side(source.width), side(source.height));
  kernels::resample_into(source, 1 / scale, 1 / scale, result);
}

Image resized(const ImageView& source, int width, int height) {
  require_pixels(source.width, source.height);
  require_pixels(width, height);
  Image result;
  ImageView from = source;
  do {
    Image next(std::max(width, (from.width + 1) / 2), std::max(height, (from.height + 1) / 2));
    kernels::resample_into(from, static_cast<double>(from.width) / next.width(),
                           static_cast<double>(from.height) / next.height(), next);
    result = std::move(next);
    from = result.view();
  } while (from.width != width || from.height != height);
  return result;
}

RgbImage resized_rgb(const FrameView& frame, int width, int height) {
  require_readable(frame);
  require_pixels(width, height);
  ColorScaler scaler;
  scaler.reset(frame);
  RgbImage result;
  scaler.scale(static_cast<double>(frame.pixels.width) / width,
               static_cast<double>(frame.pixels.height) / height, width, height, result);
  return result;
}

}  // namespace subcat
