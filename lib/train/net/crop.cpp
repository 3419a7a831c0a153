#include "train/net/crop.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "detect/net/layer_shape.h"

namespace subcat::train {
namespace {

// The shift along one axis, for a subject from `first` to `last` of a picture of `length`, all scaled. As on
// a level of a pyramid, nothing lies before the picture.
float random_shift(float length, float first, float last, float side, Random& random) {
  const float spill = 0.15F * std::min(last - first, side);  // Objects are cut by the edges of frames too.
  const auto [low, high] = std::minmax({-first - spill, side - last + spill});
  const float least =
      std::min(side - length, 0.F) - random.uniform(0, std::min<float>(net::kCoarsestCell, length / 4));
  return std::min(std::max(random.uniform(low, high), least), 0.F);
}

// The pixels along one axis that a crop shows, and where they go.
struct Stretch {
  cv::Range from, to;

  // `scale` is positive here. It and `shift` are updated to fit whole pixels.
  Stretch(int pixels, int length, int side, float& scale, float& shift) {
    const float detail = static_cast<float>(pixels) / static_cast<float>(length);
    const float zoom = scale / detail;
    const auto whole = [](float value) { return static_cast<int>(std::floor(value)); };
    from.start = std::clamp(whole(-shift / zoom), 0, pixels - 1);
    from.end = std::clamp(whole((static_cast<float>(side) - shift) / zoom) + 1, from.start + 1, pixels);
    to.start = whole(static_cast<float>(from.start) * zoom + shift);
    to.end = std::max(whole(static_cast<float>(from.end) * zoom + shift) + 1, to.start + 1);
    scale = detail * static_cast<float>(to.size()) / static_cast<float>(from.size());
    shift = static_cast<float>(to.start) - static_cast<float>(from.start) * scale / detail;
  }
};

}  // namespace

Box CropView::operator()(const Box& box) const {
  return Box::around(box.center_x() * scale_x + shift_x, box.center_y() * scale_y + shift_y,
                     box.width * std::abs(scale_x), box.height * scale_y);
}

CropView random_view(cv::Size picture, const Box& subject, float scale, int side, Random& random) {
  return random_view(picture, subject, scale, {side, side}, random);
}

CropView random_view(cv::Size picture, const Box& subject, float scale, cv::Size kept, Random& random) {
  const float stretch = std::exp2(0.15F * random.uniform(-1, 1));
  CropView view{std::max(kept.width, kept.height), scale * stretch, scale / stretch};
  const Box whole = view(whole_of(picture));
  Box seen = view(subject);
  const bool mirrored = random.between(0, 1) == 1;
  if (mirrored) seen.x = whole.width - seen.right();
  view.shift_x = random_shift(whole.width, seen.x, seen.right(), static_cast<float>(kept.width), random);
  view.shift_y = random_shift(whole.height, seen.y, seen.bottom(), static_cast<float>(kept.height), random);
  if (mirrored) {
    view.scale_x = -view.scale_x;
    view.shift_x += whole.width;
  }
  return view;
}

cv::Mat cut(const cv::Mat& pixels, cv::Size picture, CropView& view) {
  const bool mirrored = view.scale_x < 0;
  const auto turn = [&] {
    view.scale_x = -view.scale_x;
    view.shift_x = static_cast<float>(view.side) - view.shift_x;
  };
  if (mirrored) turn();
  const Stretch across(pixels.cols, picture.width, view.side, view.scale_x, view.shift_x);
  const Stretch down(pixels.rows, picture.height, view.side, view.scale_y, view.shift_y);
  const cv::Rect target(across.to.start, down.to.start, across.to.size(), down.to.size());
  const cv::Rect visible = target & cv::Rect(0, 0, view.side, view.side);
  cv::Mat scaled;
  cv::resize(pixels(down.from, across.from), scaled, target.size(), 0, 0, cv::INTER_LINEAR);
  cv::Mat crop(view.side, view.side, CV_8UC3);
  std::fill_n(crop.data, crop.total() * crop.elemSize(), 128);
  if (!visible.empty()) scaled(visible - target.tl()).copyTo(crop(visible));
  if (mirrored) {
    cv::flip(crop, crop, 1);
    turn();
  }
  return crop(
      {0, 0, std::max(mirrored ? view.side - visible.x : visible.br().x, 1), std::max(visible.br().y, 1)});
}

RgbImage planes_of(const cv::Mat& pixels) {
  return resized_rgb({{pixels.data, pixels.cols, pixels.rows, static_cast<ptrdiff_t>(pixels.step)}, kRgb},
                     pixels.cols, pixels.rows);
}

void vary_light(cv::Mat& crop, Random& random) {
  const float greying = random.uniform(-0.4F, 0.5F);
  const float gain = std::exp2(random.uniform(-0.5F, 0.4F));
  const float contrast = std::exp2(random.uniform(-0.35F, 0.25F));
  cv::Matx34f mix;
  for (int c = 0; c < 3; ++c) {
    const float own = gain * std::exp2(random.uniform(-0.1F, 0.1F));
    for (int from = 0; from < 3; ++from)
      mix(c, from) = own * contrast * (greying / 3 + (from == c ? 1 - greying : 0));
    mix(c, 3) = own * (1 - contrast) * 110;
  }
  cv::transform(crop, crop, mix);
}

void degrade(cv::Mat& crop, Random& random) {
  const int way = random.between(0, 3);
  if (way == 0)
    cv::GaussianBlur(crop, crop, {5, 5}, random.uniform(0.7F, 1.6F), 0,
                     cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  if (way == 1) cv::transform(crop, crop, cv::Matx33f::all(1.F / 3));
  if (way == 2) {
    cv::Mat noise(crop.size(), CV_8SC3);
    const int strength = random.between(4, 20);
    cv::RNG(random()).fill(noise, cv::RNG::UNIFORM, -strength, strength + 1);
    cv::add(crop, noise, crop, cv::noArray(), CV_8U);
  }
  if (way == 3) crop *= random.uniform(0.3F, 0.7F);
}

}  // namespace subcat::train
