#include "train/hog/positives.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "eval/label_boxes.h"
#include "picture/image_file.h"
#include "train/common/random.h"

namespace subcat::train {
namespace {

// Templates learn any difference in sharpness between positives and negatives. So views keep the picture's
// own resolution, or are halved as the pyramid would halve them, and are distorted before they are reduced.
// Sizes are the root of the object's area, in pixels.
constexpr float kAmpleSide = 160;
constexpr float kLeastSide = 36;
constexpr float kCubicBelowSide = 100;
constexpr float kMostTurnDegrees = 10;
constexpr float kMostLogStretch = 0.15F;
constexpr float kShareDistorted = 0.75F;
constexpr float kShareReduced = 0.25F;
constexpr float kContext = 0.5F;  // Kept around the object, in sides.

struct Patch {
  cv::Mat pixels;
  Box box;

  float side() const { return std::sqrt(box.area()); }
  void shrink(float scale) {
    pixels = as_mat(reduce(as_view(pixels), scale).view()).clone();
    box = scaled(box, scale);
  }
};

Patch cut_out(const ImageView& image, const Box& box, Random& random) {
  const float context = std::sqrt(box.area()) * kContext;
  const float left = context * random.uniform(1, 1.3F);  // Varies the grid's phase.
  const float top = context * random.uniform(1, 1.3F);
  const Box area =
      rounded(clipped({box.x - left, box.y - top, box.width + left + context, box.height + top + context},
                      image.width, image.height));
  Patch patch{as_mat(image)(cv::Rect2f(area.x, area.y, area.width, area.height)),
              {box.x - area.x, box.y - area.y, box.width, box.height}};
  while (patch.side() >= 2 * kAmpleSide) patch.shrink(0.5F);
  return patch;
}

void distort(Patch& patch, Random& random) {
  const float turn = random.uniform(-1, 1) * kMostTurnDegrees * std::numbers::pi_v<float> / 180;
  const float stretch = std::exp(random.uniform(-1, 1) * kMostLogStretch);
  const float zoom = std::exp2(random.uniform(-1, 0) / kLevelsPerOctave);
  const cv::Matx22f linear = cv::Matx22f(std::cos(turn), -std::sin(turn), std::sin(turn), std::cos(turn)) *
                             cv::Matx22f(stretch, 0, 0, 1 / stretch) * zoom;
  const cv::Vec2f center(patch.box.center_x() - 0.5F, patch.box.center_y() - 0.5F);
  const cv::Vec2f shift = center - linear * center;
  cv::Mat warped;
  cv::warpAffine(patch.pixels, warped,
                 cv::Matx23f(linear(0, 0), linear(0, 1), shift[0], linear(1, 0), linear(1, 1), shift[1]),
                 patch.pixels.size(), patch.side() < kCubicBelowSide ? cv::INTER_CUBIC : cv::INTER_LINEAR,
                 cv::BORDER_REFLECT);
  patch.pixels = warped;
  patch.box = clipped(Box::around(patch.box.center_x(), patch.box.center_y(),
                                  patch.box.width * zoom * stretch, patch.box.height * zoom / stretch),
                      warped.cols, warped.rows);
}

void mirror(Patch& patch) {
  cv::Mat flipped;
  cv::flip(patch.pixels, flipped, 1);
  patch.pixels = flipped;
  patch.box.x = static_cast<float>(patch.pixels.cols) - patch.box.right();
}

}  // namespace

Positives::Positives(const Corpus& corpus, const std::string& label, int max_views, int seed)
    : corpus_(corpus), seed_(seed) {
  for (int i = 0; i < corpus.size(); ++i) {
    const LabelBoxes truth(corpus.picture(i), label);
    for (const int object : truth.wanted()) {
      const Box& box = corpus.picture(i).objects[object].box;
      if (std::ssize(boxes_) < max_views && std::min(box.width, box.height) >= 2) boxes_.push_back({i, box});
    }
  }
  constexpr int kWantedViews = 3000;
  constexpr int kMostViewsEach = 12;
  views_each_ = std::clamp(std::min(kWantedViews, max_views) / std::max(1, static_cast<int>(boxes_.size())),
                           1, kMostViewsEach);
}

void Positives::for_each_view(const std::function<void(const View&)>& visit) const {
  // Boxes are in picture order, and a range of them decodes each picture once.
  tbb::enumerable_thread_specific<Pyramid> pyramids;
  tbb::parallel_for(tbb::blocked_range<int>(0, static_cast<int>(boxes_.size())), [&](const auto& range) {
    Pyramid& pyramid = pyramids.local();
    std::shared_ptr<const Image> image;
    for (int i = range.begin(); i < range.end(); ++i) {
      if (!image || boxes_[i].picture != boxes_[i - 1].picture) image = corpus_.image(boxes_[i].picture);
      for (int copy = 0; copy < views_each_; ++copy) {
        Random random{seed_, i, copy};
        Patch patch = cut_out(image->view(), boxes_[i].box, random);
        if (copy > 0 && random.uniform(0, 1) < kShareDistorted) distort(patch, random);
        if (copy > 0 && patch.side() > kLeastSide && random.uniform(0, 1) < kShareReduced) {
          patch.shrink(std::pow(kLeastSide / patch.side(), random.uniform(0.5F, 1)));
        }
        const bool mirrored = (i + copy) % 2 == 1;
        if (mirrored) mirror(patch);
        pyramid.reset({as_view(patch.pixels)});
        visit({i * views_each_ + copy, i, boxes_[i].picture, mirrored, patch.box, &pyramid});
      }
    }
  });
}

std::vector<OverlappingWindow> windows_on(const Subcategory& subcategory, const View& view, float min_iou) {
  constexpr int kReach = 2;  // In levels and in cells.
  const float shape = subcategory.object_rows / subcategory.object_columns;
  const int middle = level_for_height(subcategory, *view.pyramid, std::sqrt(view.box.area() * shape));
  const Range levels = levels_to_scan(subcategory, *view.pyramid, 0, 0);
  std::vector<OverlappingWindow> windows;
  for (int level = std::max(middle - kReach, levels.first); level <= std::min(middle + kReach, levels.last);
       ++level) {
    const Window center = window_around(subcategory, *view.pyramid, level, view.box);
    const CellArea corners = corners_to_scan(subcategory, *view.pyramid, level);
    for (int y = center.corner.y - kReach; y <= center.corner.y + kReach; ++y) {
      for (int x = center.corner.x - kReach; x <= center.corner.x + kReach; ++x) {
        const Window window{level, {x, y}};
        const Box visible = clipped(object_box(subcategory, *view.pyramid, window), view.pyramid->width(),
                                    view.pyramid->height());
        const float shared = iou(visible, view.box);
        if (shared >= min_iou && corners.contains(window.corner)) windows.push_back({window, shared});
      }
    }
  }
  return windows;
}

}  // namespace subcat::train
