#include "subcat/image.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "kernels/luma.h"
#include "kernels/resample.h"

namespace subcat {

Image::Image(const ImageView& source) : Image(source.width, source.height) {
  for (int y = 0; y < height_; ++y) std::memcpy(row(y), source.row(y), width_);
}

void Image::reshape(int width, int height) {
  width_ = width;
  height_ = height;
  pixels_.resize(static_cast<size_t>(width) * height);
}

ImageView luma(const FrameView& frame, Image& scratch) {
  if (frame.layout.step == 1) return frame.pixels;
  scratch.reshape(frame.pixels.width, frame.pixels.height);
  kernels::extract_luma(frame, scratch);
  return scratch.view();
}

void resample(const ImageView& source, double scale, Image& result) {
  if (!(scale >= 0.5)) throw std::invalid_argument("resample: the scale must be at least 0.5");
  const auto side = [&](int length) { return std::max(1, static_cast<int>(std::lround(length * scale))); };
  result.reshape(side(source.width), side(source.height));
  kernels::resample_into(source, 1 / scale, 1 / scale, result);
}

Image resized(const ImageView& source, int width, int height) {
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

}  // namespace subcat
