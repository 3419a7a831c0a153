#include "train/net/occlusion.h"

#include <numbers>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

namespace subcat::train {
namespace {

constexpr float kLeastCells = 1.25F;  // What is left of a smaller face cannot be told.
constexpr float kMostHidden = 0.55F;

cv::Rect head_in_pixels(const Box& face) {
  return in_pixels(Box::around(face.center_x(), face.center_y() - 0.08F * face.height, 1.35F * face.width,
                               1.4F * face.height));
}

Box beside(const Box& face, const Box& size, Random& random) {
  const float angle = random.uniform(0, 2 * std::numbers::pi_v<float>);
  const float distance = random.uniform(0.33F, 0.6F);
  return Box::around(face.center_x() + distance * std::cos(angle) * (face.width + size.width),
                     face.center_y() + distance * std::sin(angle) * (face.height + size.height), size.width,
                     size.height);
}

void occlude(LabelledCrop& crop, const Box& face, Random& random) {
  std::vector<Target>& targets = crop.truth.targets;
  const Target other = targets[random.between(0, static_cast<int>(targets.size()) - 1)];
  const float ratio = size_of(other.box) / size_of(face);
  const bool by_head =
      other.kind == Target::Kind::kWanted && ratio > 0.7F && ratio < 1.6F && random.happens(0.5F);
  const cv::Rect whole({}, crop.pixels.size());
  const Box room = in_cells(whole);
  const Box source = by_head ? other.box
                             : Box::around(random.uniform(0, room.width), random.uniform(0, room.height),
                                           face.width * random.uniform(0.4F, 1.4F),
                                           face.height * random.uniform(0.4F, 1.4F));
  const Box place = beside(face, source, random);
  const cv::Rect from = head_in_pixels(source);
  const cv::Rect to(head_in_pixels(place).tl(), from.size());
  if ((from & whole) != from || (to & whole) != to) return;
  for (const Target& target : targets) {
    const bool copied = !(by_head && target.box == source) && intersection(target.box, source).area() > 0;
    if (copied || share_inside(target.box, place) > kMostHidden) return;
  }

  cv::Mat cover = cv::Mat::zeros(from.size(), CV_32F);
  const cv::Size2f size = from.size();
  cv::ellipse(cover, cv::RotatedRect({size.width / 2, size.height / 2}, size - cv::Size2f(3, 3), 0), 1,
              cv::FILLED);
  cv::blur(cover, cover, {3, 3});
  cv::Mat front = crop.pixels(from).clone();
  if (random.happens(0.5F)) cv::flip(front, front, 1);
  vary_light(front, random);
  cv::Mat ground = crop.pixels(to);
  cv::blendLinear(front, ground, cover, 1 - cover, ground);
  if (by_head) targets.push_back({other.label, Target::Kind::kWanted, place, other.cluster});
}

}  // namespace

void occlude_faces(LabelledCrop& crop, float chance, Random& random) {
  for (const Target& target : std::vector(crop.truth.targets)) {
    if (target.kind == Target::Kind::kWanted && size_of(target.box) >= kLeastCells && random.happens(chance))
      occlude(crop, target.box, random);
  }
}

}  // namespace subcat::train
