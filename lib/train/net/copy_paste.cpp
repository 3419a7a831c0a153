#include "train/net/copy_paste.h"

#include <opencv2/imgproc.hpp>

namespace subcat::train {
namespace {

constexpr int kCutoutHeight = 160;
constexpr float kCellPixels = net::kCellSize;

bool is_walker(const Box& box) { return box.width < 0.5F * box.height && box.width > 0.2F * box.height; }

bool stands_alone(const Object& object, const Picture& picture) {
  return std::ranges::none_of(picture.objects, [&](const Object& other) {
    return &other != &object && other.label == "person" && share_inside(object.box, other.box) > 0.15F;
  });
}

// Narrow at the head, and fading at the sides, where most of a box is background.
cv::Mat_<float> outline_of(cv::Size size, float softness) {
  cv::Mat_<float> cover(size);
  for (int y = 0; y < size.height; ++y) {
    const float down = (static_cast<float>(y) + 0.5F) / static_cast<float>(size.height);
    const float reach = std::min(0.6F + 2.5F * down, 1.05F);
    for (int x = 0; x < size.width; ++x) {
      const float across = std::abs((2 * static_cast<float>(x) + 1) / static_cast<float>(size.width) - 1);
      cover(y, x) = std::clamp((reach - across) / softness, 0.F, 1.F);
    }
  }
  return cover;
}

}  // namespace

CopyPaste::CopyPaste(const Dataset& dataset, const PictureStore& store,
                     const std::function<bool(size_t)>& may_use) {
  for (size_t i = 0; i < dataset.pictures.size(); ++i) {
    const Picture& picture = dataset.pictures[i];
    for (const Object& object : picture.objects) {
      Box box = clipped(object.box, picture.width, picture.height);
      if (object.label != "person" || !object.counts() || !may_use(i) || !is_walker(box) || box.height < 80 ||
          !stands_alone(object, picture))
        continue;
      const cv::Mat pixels = store.at_least(static_cast<int>(i), 1);
      const float scale = static_cast<float>(pixels.cols) / static_cast<float>(picture.width);
      box = {scale * box.x, scale * box.y, scale * box.width, scale * box.height};
      const cv::Rect area =
          cv::Rect(cv::Rect2f(box.x, box.y, box.width, box.height)) & cv::Rect({}, pixels.size());
      if (area.width < 2 || area.height < 2) continue;
      cv::resize(pixels(area), cutouts_.emplace_back(),
                 {area.width * kCutoutHeight / area.height, kCutoutHeight}, 0, 0, cv::INTER_AREA);
    }
  }
}

void CopyPaste::add_to(LabelledCrop& crop, int label, Random& random) const {
  for (int count = random.between(1, 4); count > 0 && !cutouts_.empty(); --count)
    add_one(crop, label, random);
}

void CopyPaste::add_one(LabelledCrop& crop, int label, Random& random) const {
  const cv::Mat& cutout = cutouts_[random.between(0, static_cast<int>(cutouts_.size()) - 1)];
  std::vector<Target>& targets = crop.truth.targets;
  const cv::Size2f room = crop.pixels.size();
  float height = 44 * std::exp2(random.uniform(0, 1.6F));
  cv::Point2f middle(random.uniform(0, room.width), random.uniform(0, room.height));
  if (!targets.empty() && random.happens(0.8F)) {
    const Box beside = targets[random.between(0, static_cast<int>(targets.size()) - 1)].box;
    if (const float tall = beside.height * kCellPixels;
        is_walker(beside) && tall > 44 && tall < kCutoutHeight) {
      height = tall * random.uniform(0.85F, 1.2F);
      middle = {beside.center_x() * kCellPixels + random.uniform(-0.55F, 0.55F) * tall,
                beside.center_y() * kCellPixels + random.uniform(-0.1F, 1) * random.uniform(0, 0.9F) * tall};
    }
  }
  const cv::Size size(cvRound(height * static_cast<float>(cutout.cols) / kCutoutHeight), cvRound(height));
  const cv::Rect place(cv::Point(middle) - cv::Point(size) / 2, size);
  if ((place & cv::Rect({}, crop.pixels.size())) != place) return;
  const Box box = in_cells(place);
  // It must not hide most of anyone, nor stand wholly in front of a large person.
  if (std::ranges::any_of(targets, [&](const Target& other) {
        return share_inside(other.box, box) > 0.5F || share_inside(box, other.box) > 0.6F;
      }))
    return;

  cv::Mat walker;
  cv::resize(cutout, walker, size, 0, 0, cv::INTER_AREA);
  if (random.happens(0.5F)) cv::flip(walker, walker, 1);
  vary_light(walker, random);
  const cv::Mat cover = outline_of(size, random.uniform(0.1F, 0.4F));
  cv::Mat ground = crop.pixels(place);
  cv::blendLinear(walker, ground, cover, 1 - cover, ground);
  targets.push_back({label, Target::Kind::kWanted, box});
}

}  // namespace subcat::train
