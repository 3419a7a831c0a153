#include "train/net/composition.h"

#include <numbers>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "detect/net/layer_shape.h"

namespace subcat::train {
namespace {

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

Box in_cells(const cv::Rect2f& pixels) {
  constexpr float kCell = net::kCellSize;
  return {pixels.x / kCell, pixels.y / kCell, pixels.width / kCell, pixels.height / kCell};
}

cv::Rect in_pixels(const Box& cells) {
  constexpr float kCell = net::kCellSize;
  return cv::Rect2f(cells.x * kCell, cells.y * kCell, cells.width * kCell, cells.height * kCell);
}

Piece::Piece(int picture_index, cv::Size size, const CropView& view)
    : picture(picture_index), area(0, 0, view.side, view.side) {
  const float across = 1 / (view.scale_x * static_cast<float>(size.width));
  const float down = 1 / (view.scale_y * static_cast<float>(size.height));
  to_shares = {across, 0, -view.shift_x * across, 0, down, -view.shift_y * down, 0, 0, 1};
}

void Piece::move(cv::Point by) {
  area += by;
  to_shares =
      to_shares * cv::Matx33f(1, 0, static_cast<float>(-by.x), 0, 1, static_cast<float>(-by.y), 0, 0, 1);
}

void tilt(LabelledCrop& crop, float degrees) {
  const cv::Size2f size = crop.pixels.size();
  cv::Mat turned;
  cv::warpAffine(crop.pixels, turned,
                 cv::getRotationMatrix2D({(size.width - 1) / 2, (size.height - 1) / 2}, degrees, 1),
                 crop.pixels.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  crop.pixels = turned;
  const float cosine = std::cos(degrees * std::numbers::pi_v<float> / 180);
  const float sine = std::sin(degrees * std::numbers::pi_v<float> / 180);
  const cv::Point2f middle(size.width / 2, size.height / 2);
  const cv::Matx33f back(cosine, -sine, middle.x - cosine * middle.x + sine * middle.y, sine, cosine,
                         middle.y - sine * middle.x - cosine * middle.y, 0, 0, 1);
  for (Piece& piece : crop.pieces) piece.to_shares = piece.to_shares * back;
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
  crop.pixels = whole;

  const Box covered = in_cells(place);
  std::vector<Target>& targets = crop.truth.targets;
  std::erase_if(targets, [&](const Target& target) { return share_inside(target.box, covered) > kGone; });
  for (Target& target : targets) {
    if (target.kind == Target::Kind::kWanted && share_inside(target.box, covered) > kDoubtful)
      target.kind = Target::Kind::kUnsure;
  }
  lay(patch, place.tl(), crop);
}

void lay(const LabelledCrop& patch, cv::Point corner, LabelledCrop& crop) {
  const cv::Rect place(corner, patch.pixels.size());
  patch.pixels.copyTo(crop.pixels(place));
  for (const Target& target : patch.truth.targets) {
    Box& box = crop.truth.targets.emplace_back(target).box;
    box.x += in_cells(place).x;
    box.y += in_cells(place).y;
  }
  for (const Piece& piece : patch.pieces) crop.pieces.emplace_back(piece).move(corner);
  crop.truth.has_background &= patch.truth.has_background;
}

void turn(LabelledCrop& crop, bool clockwise) {
  const Box whole = in_cells({{}, cv::Size2f(crop.pixels.size())});
  cv::Mat turned;
  cv::rotate(crop.pixels, turned, clockwise ? cv::ROTATE_90_CLOCKWISE : cv::ROTATE_90_COUNTERCLOCKWISE);
  crop.pixels = turned;
  crop.truth.pixels = turned.size();
  for (Target& target : crop.truth.targets) {
    const Box box = target.box;
    target.box = {clockwise ? whole.height - box.bottom() : box.y,
                  clockwise ? box.x : whole.width - box.right(), box.height, box.width};
  }
  for (Piece& piece : crop.pieces) piece.area = {};  // A teacher's features do not turn with the pixels.
}

void trim(LabelledCrop& crop, cv::Rect area) {
  area &= cv::Rect({}, crop.pixels.size());
  if (area.empty()) return;
  crop.pixels = crop.pixels(area);
  crop.truth.pixels = area.size();
  const Box kept = in_cells(area);
  std::erase_if(crop.truth.targets,
                [&](const Target& target) { return share_inside(target.box, kept) == 0; });
  for (Target& target : crop.truth.targets) {
    if (target.kind == Target::Kind::kWanted && share_inside(target.box, kept) < kLeastVisible)
      target.kind = Target::Kind::kUnsure;
    target.box = intersection(target.box, kept);
    target.box.x -= kept.x;
    target.box.y -= kept.y;
  }
  for (Piece& piece : crop.pieces) piece.move(-area.tl());
}

}  // namespace subcat::train
