#include "plain_gist.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

namespace subcat::test {
namespace {

constexpr int kWhiteningPad = 5;
constexpr int kGaborPad = 32;

// The gain at each frequency, for both the real and the imaginary part.
template <typename Gain>
cv::Mat transfer_function(int side, const Gain& gain) {
  cv::Mat2f result(side, side);
  const auto frequency = [&](int i) { return i < (side + 1) / 2 ? i : i - side; };
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x)
      result(y, x) = cv::Vec2f::all(static_cast<float>(gain(frequency(x), frequency(y))));
  }
  return result;
}

cv::Mat spectrum_of(const cv::Mat& picture) {
  cv::Mat spectrum;
  cv::dft(picture, spectrum, cv::DFT_COMPLEX_OUTPUT);
  return spectrum;
}

std::vector<cv::Mat> filtered(const cv::Mat& spectrum, const cv::Mat& gains) {
  cv::Mat result;
  cv::idft(spectrum.mul(gains), result, cv::DFT_SCALE);
  std::vector<cv::Mat> parts;
  cv::split(result, parts);
  return parts;
}

cv::Mat mirror_padded(const cv::Mat& picture, int border) {
  cv::Mat padded;
  cv::copyMakeBorder(picture, padded, border, border, border, border,
                     cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  return padded;
}

}  // namespace

PlainGist::PlainGist(int size, int blocks)
    : size_(size),
      blocks_(blocks),
      low_pass_(transfer_function(size + 2 * kWhiteningPad,
                                  [](double x, double y) { return std::exp2(-(x * x + y * y) / 16); })) {
  const int side = size + 2 * kGaborPad;
  for (int scale = 0; scale < 4; ++scale) {
    for (int orientation = 0; orientation < 8; ++orientation) {
      gabors_.push_back(transfer_function(side, [&](double x, double y) {
        const double radius = std::hypot(x, y) / (side * 0.3 / std::pow(1.85, scale)) - 1;
        const double angle = std::remainder(std::atan2(y, x) + CV_PI * orientation / 8, 2 * CV_PI);
        return std::exp(-3.5 * radius * radius - 2 * CV_PI * angle * angle);
      }));
    }
  }
}

std::vector<float> PlainGist::compute(const cv::Mat& grey) const {
  const int side = std::min(grey.cols, grey.rows);
  cv::Mat picture;
  cv::resize(grey({(grey.cols - side) / 2, (grey.rows - side) / 2, side, side}), picture, {size_, size_}, 0,
             0, cv::INTER_AREA);
  cv::normalize(picture, picture, 1, 256, cv::NORM_MINMAX, CV_32F);
  cv::log(mirror_padded(picture, kWhiteningPad), picture);
  picture -= filtered(spectrum_of(picture), low_pass_)[0];
  cv::Mat contrast;
  cv::sqrt(cv::abs(filtered(spectrum_of(picture.mul(picture)), low_pass_)[0]), contrast);
  picture /= contrast + 0.2;
  const cv::Mat spectrum =
      spectrum_of(mirror_padded(picture({kWhiteningPad, kWhiteningPad, size_, size_}), kGaborPad));

  std::vector<float> gist;
  const auto block = [&](int i) {
    return cv::Range(i * size_ / blocks_, (i + 1) * size_ / blocks_) + kGaborPad;
  };
  for (const cv::Mat& gabor : gabors_) {
    const std::vector<cv::Mat> parts = filtered(spectrum, gabor);
    cv::Mat magnitude;
    cv::magnitude(parts[0], parts[1], magnitude);
    for (int i = 0; i < blocks_ * blocks_; ++i) {
      gist.push_back(static_cast<float>(cv::mean(magnitude(block(i % blocks_), block(i / blocks_)))[0]));
    }
  }
  return gist;
}

}  // namespace subcat::test
