#include "train/net/composition.h"

#include <numbers>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "features/net/layer_shape.h"

namespace subcat::train {
namespace {

Box in_cells(const cv::Rect2f& pixels) {
  constexpr float kCell = net::kCellSize;
  return {pixels.x / kCell, pixels.y / kCell, pixels.width / kCell, pixels.height / kCell};
}

cv::Rect place_for(cv::Size patch, const LabelledCrop& crop, Random& random) {
  const cv::Size room = cv::Size(1, 1) * (crop.truth.cells * net::kCellSize) - patch;
  cv::Rect best;
  float least = INFINITY;
  for (int edge = 0; edge < 4; ++edge) {
    const cv::Rect place(edge < 2 ? cv::Point(edge * room.width, random.between(0, room.height))
                                  : cv::Point(random.between(0, room.width), edge % 2 * room.height),
                         patch);
    float hidden = random.uniform(0, 0.01F) +
                   0.1F * share_inside(in_cells(place), in_cells({{}, cv::Size2f(crop.pixels.size())}));
    for (const Target& target : crop.truth.targets) hidden += share_inside(target.box, in_cells(place));
    if (hidden < least) best = place;
    least = std::min(least, hidden);
  }
  return best;
}

}  // namespace

void tilt(LabelledCrop& crop, float degrees) {
  const cv::Size2f size = crop.pixels.size();
  cv::Mat turned;
  cv::warpAffine(crop.pixels, turned,
                 cv::getRotationMatrix2D({(size.width - 1) / 2, (size.height - 1) / 2}, degrees, 1),
                 crop.pixels.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  crop.pixels = turned;
  const float cosine = std::cos(degrees * std::numbers::pi_v<float> / 180);
  const float sine = std::sin(degrees * std::numbers::pi_v<float> / 180);
  const Box whole = in_cells({{}, size});
  for (Target& target : crop.truth.targets) {
    const Box box = target.box;
    const float x = box.center_x() - whole.center_x();
    const float y = box.center_y() - whole.center_y();
    target.box = Box::around(
        whole.center_x() + cosine * x + sine * y, whole.center_y() - sine * x + cosine * y,
        std::hypot(cosine * box.width, sine * box.height), std::hypot(sine * box.width, cosine * box.height));
  }
}

void paste(const LabelledCrop& patch, LabelledCrop& crop, Random& random) {
  constexpr float kGone = 0.85F;
  constexpr float kDoubtful = 0.3F;
  const cv::Rect place = place_for(patch.pixels.size(), crop, random);
  const int side = crop.truth.cells * net::kCellSize;
  cv::Mat whole;
  cv::copyMakeBorder(crop.pixels, whole, 0, side - crop.pixels.rows, 0, side - crop.pixels.cols,
                     cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, cv::Scalar::all(128));
  patch.pixels.copyTo(whole(place));
  crop.pixels = whole;

  const Box covered = in_cells(place);
  std::vector<Target>& targets = crop.truth.targets;
  std::erase_if(targets, [&](const Target& target) { return share_inside(target.box, covered) > kGone; });
  for (Target& target : targets) {
    if (target.kind == Target::Kind::kWanted && share_inside(target.box, covered) > kDoubtful)
      target.kind = Target::Kind::kUnsure;
  }
  for (const Target& target : patch.truth.targets) {
    Box& box = targets.emplace_back(target).box;
    box.x += covered.x;
    box.y += covered.y;
  }
  crop.truth.has_background &= patch.truth.has_background;
}

}  // namespace subcat::train
