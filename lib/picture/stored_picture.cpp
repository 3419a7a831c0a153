#include "picture/stored_picture.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace subcat::train {
namespace {

// Orientations 5 to 8 are 1 to 4 of the transposed picture.
bool flips_across(int orientation) { return orientation % 4 == 2 || orientation % 4 == 3; }
bool flips_down(int orientation) { return orientation % 4 == 3 || orientation % 4 == 0; }

cv::Mat stretched(const cv::Mat& deep) {
  constexpr double kAbsurd = 1e30;  // Stands for "no data", as NaN and infinity do.
  const cv::Mat values = deep.reshape(1);
  cv::Mat known;
  if (deep.depth() >= CV_32F) known = cv::abs(values) < kAbsurd;
  double low = 0;
  double high = 0;
  cv::minMaxLoc(values, &low, &high, nullptr, nullptr, known);
  const double gain = high > low ? 255 / (high - low) : 0;
  cv::Mat bytes;
  deep.convertTo(bytes, CV_8U, gain, -gain * low);
  return bytes;
}

void put_on_ground(cv::Mat& bgr, const cv::Mat& alpha, bool may_be_padded) {
  cv::Mat cover;
  alpha.convertTo(cover, CV_32F,
                  alpha.depth() == CV_8U    ? 1.0 / 255
                  : alpha.depth() == CV_16U ? 1.0 / 65535
                                            : 1);
  double least = 0;
  double most = 0;
  cv::minMaxLoc(cover, &least, &most);
  if (least >= 1 || (most <= 0 && may_be_padded)) return;
  const cv::Scalar mean = cv::mean(bgr, cover > most / 2);
  const bool dark = mean.dot({0.114, 0.587, 0.299}) < 160;
  cv::blendLinear(bgr, cv::Mat(bgr.size(), CV_8UC3, cv::Scalar::all(dark ? 255 : 0)), cover, 1 - cover, bgr);
}

}  // namespace

void StoredPicture::turn_upright() {
  if (orientation > 4) pixels = pixels.t();
  if (flips_across(orientation)) cv::flip(pixels, pixels, 1);
  if (flips_down(orientation)) cv::flip(pixels, pixels, 0);
  size = upright_size(size, orientation);
  orientation = 1;
}

Box upright_box(const Box& box, cv::Size stored, int orientation) {
  const cv::Size2f size = upright_size(stored, orientation);
  Box turned = orientation > 4 ? Box{box.y, box.x, box.height, box.width} : box;
  if (flips_across(orientation)) turned.x = size.width - turned.right();
  if (flips_down(orientation)) turned.y = size.height - turned.bottom();
  return turned;
}

cv::Mat as_eight_bits(cv::Mat pixels, bool color, bool may_be_padded) {
  cv::Mat alpha;
  if (pixels.channels() % 2 == 0) {
    std::vector<cv::Mat> planes;
    cv::split(pixels, planes);
    alpha = planes.back();
    planes.pop_back();
    planes.resize(3, planes[0]);
    cv::merge(planes, pixels);
  }
  if (pixels.depth() != CV_8U) pixels = stretched(pixels);
  if (!alpha.empty()) put_on_ground(pixels, alpha, may_be_padded);
  if (color != (pixels.channels() == 3))
    cv::cvtColor(pixels, pixels, color ? cv::COLOR_GRAY2BGR : cv::COLOR_BGR2GRAY);
  return pixels;
}

}  // namespace subcat::train
