#include "train/net/augmentation.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "picture/jpeg_file.h"
#include "train/net/occlusion.h"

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

void shade_head(cv::Mat& pixels, const cv::Rect& face, Random& random) {
  const cv::Point2f middle = cv::Point2f(face.tl() + face.br()) / 2;
  const cv::Size2f reach = cv::Size2f(face.size()) * random.uniform(0.8F, 1.6F);
  const float depth = random.uniform(0.35F, 0.75F);
  const float slope = random.uniform(-0.25F, 0.25F);  // The light comes from one side.
  const cv::Rect area =
      cv::Rect(cv::Rect2f(middle - cv::Point2f(reach), reach * 2.F)) & cv::Rect({}, pixels.size());
  for (int y = area.y; y < area.br().y; ++y) {
    for (int x = area.x; x < area.br().x; ++x) {
      const float across = (static_cast<float>(x) - middle.x) / reach.width;
      const float distance = std::hypot(across, (static_cast<float>(y) - middle.y) / reach.height);
      pixels.at<cv::Vec3b>(y, x) *=
          1 - depth * (1 + slope * across) * std::clamp(3 * (1 - distance), 0.F, 1.F);
    }
  }
}

// As at dusk, under stage lights or through glass.
void dim(cv::Mat& pixels, Random& random) {
  const float gain = std::exp2(random.uniform(-2.2F, -0.3F));
  const float haze = random.happens(0.3F) ? random.uniform(0, 130) * (1 - gain) : 0;
  const float cast = random.uniform(0, 0.9F);
  cv::Matx34f mix;
  for (int c = 0; c < 3; ++c) {
    mix(c, c) = gain * std::exp2(random.uniform(-cast, cast));
    mix(c, 3) = haze;
  }
  cv::transform(pixels, pixels, mix);
}

void add_bad_light(LabelledCrop& crop, float chance, Random& random) {
  if (random.happens(chance)) return dim(crop.pixels, random);
  for (const Target& target : crop.truth.targets) {
    if (target.kind == Target::Kind::kWanted && random.happens(chance))
      shade_head(crop.pixels, in_pixels(target.box), random);
  }
}

}  // namespace

void add_camera_faults(LabelledCrop& crop, const Augmentation& chances, int face_label, Random& random) {
  const auto happens = [&](float chance) { return chance > 0 && random.happens(chance); };
  if (chances.occlude > 0) occlude_faces(crop, chances.occlude, random);
  if (chances.bad_light > 0) add_bad_light(crop, chances.bad_light, random);
  for (const Target& target : crop.truth.targets) {
    if (target.label == face_label && target.kind == Target::Kind::kWanted && happens(chances.face_mask))
      put_on_mask(crop.pixels, in_pixels(target.box), random);
  }
  if (happens(chances.infrared)) light_with_infrared(crop.pixels, random);
  if (happens(chances.low_resolution)) lose_resolution(crop.pixels, random);
  if (happens(chances.motion_blur))
    cv::blur(crop.pixels, crop.pixels, {2 * random.between(1, 3) + 1, 1}, {-1, -1},
             cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  if (happens(chances.compress))
    crop.pixels = decode_jpeg(encode_jpeg(crop.pixels, random.between(8, 50)), true).pixels;
  if (happens(chances.turn)) turn(crop, random.happens(0.5F));
  if (happens(chances.close_up)) close_up(crop, random);
}

}  // namespace subcat::train
