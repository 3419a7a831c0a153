#include "hardships.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace subcat::train {
namespace {

void put_on_mask(cv::Mat& pixels, const cv::Rect& face, Random& random) {
  const cv::Scalar grey = cv::Scalar::all(random.uniform(10, 240));
  const cv::Scalar color =
      grey + cv::Scalar(random.uniform(-70, 20), random.uniform(-20, 20), random.uniform(-20, 50));
  const cv::Size2f size = face.size();
  const cv::Point2f middle =
      cv::Point2f(face.tl()) + cv::Point2f(random.uniform(0.4F, 0.6F) * size.width, 0.76F * size.height);
  const cv::Size2f extent(random.uniform(0.75F, 1) * size.width, random.uniform(0.4F, 0.55F) * size.height);
  cv::ellipse(pixels, cv::RotatedRect(middle, extent, random.uniform(-10, 10)), color, cv::FILLED,
              cv::LINE_AA);
}

// Under infrared light, dyes lose their brightness order, and the middle tones rise.
void light_with_infrared(cv::Mat& pixels, Random& random) {
  const float red = random.uniform(0.2F, 1.2F);
  const float blue = random.uniform(-0.3F, 0.4F);
  const float green = 1 - red - blue;
  cv::transform(pixels, pixels, cv::Matx33f(red, green, blue, red, green, blue, red, green, blue));
  const float gamma = std::exp2(random.uniform(-0.9F, 0.6F));
  cv::Mat_<uint8_t> curve(1, 256);
  for (int i = 0; i < 256; ++i)
    curve(i) = cv::saturate_cast<uint8_t>(255 * std::pow(static_cast<float>(i) / 255, gamma));
  cv::LUT(pixels, curve, pixels);
}

void lose_resolution(cv::Mat& pixels, Random& random) {
  const double share = random.uniform(0.4F, 0.75F);
  cv::Mat small;
  cv::resize(pixels, small, {cvCeil(share * pixels.cols), cvCeil(share * pixels.rows)});
  cv::resize(small, pixels, pixels.size());
}

void close_up(LabelledCrop& crop, Random& random) {
  const auto size = [](const Target& target) {
    return target.kind == Target::Kind::kWanted ? size_of(target.box) : 0;
  };
  const auto largest = std::ranges::max_element(crop.truth.targets, {}, size);
  if (largest == crop.truth.targets.end() || size(*largest) < 2.5F) return;
  const Box box = largest->box;
  trim(crop,
       in_pixels(Box::around(box.center_x() + random.uniform(-0.15F, 0.15F) * box.width,
                             box.center_y() + random.uniform(-0.15F, 0.15F) * box.height,
                             random.uniform(0.8F, 2) * box.width, random.uniform(0.7F, 1.4F) * box.height)));
}

}  // namespace

void add_hardships(LabelledCrop& crop, int face_label, Random& random) {
  for (const Target& target : crop.truth.targets) {
    if (target.label == face_label && target.kind == Target::Kind::kWanted && random.happens(0.05F))
      put_on_mask(crop.pixels, in_pixels(target.box), random);
  }
  if (random.happens(0.06F)) light_with_infrared(crop.pixels, random);
  if (random.happens(0.05F)) lose_resolution(crop.pixels, random);
  if (random.happens(0.04F)) {
    cv::blur(crop.pixels, crop.pixels, {2 * random.between(1, 3) + 1, 1}, {-1, -1},
             cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  }
  if (random.happens(0.04F)) close_up(crop, random);
}

}  // namespace subcat::train
