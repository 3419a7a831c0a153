#include "detect/field_of_view.h"

#include <optional>

#include "subcat/error.h"

namespace subcat {

FieldOfView::FieldOfView(const ScanOptions& options)
    : regions_(parse_areas(options.region)), masks_(parse_areas(options.mask)) {}

bool FieldOfView::contains(Point point) const {
  const auto holds_it = [&](const Shape& area) { return area.contains(point); };
  return (regions_.empty() || std::ranges::any_of(placed_regions_, holds_it)) &&
         std::ranges::none_of(placed_masks_, holds_it);
}

void FieldOfView::set_frame_size(int width, int height) {
  if (size_ == std::pair(width, height)) return;
  const auto place = [&](std::vector<Shape> areas) {
    for (Shape& area : areas) area = area.placed(width, height);
    return areas;
  };
  placed_regions_ = place(regions_);
  placed_masks_ = place(masks_);
  Box all = regions_.empty() ? Box{0, 0, kMaxFrameSide, kMaxFrameSide} : placed_regions_[0].bounds();
  for (const Shape& region : placed_regions_) all = hull(all, region.bounds());
  all = clipped(all, width, height);

  constexpr int kTiles = 128;
  std::optional<Box> left;
  for (int i = 0; i < kTiles * kTiles; ++i) {
    const int row = i / kTiles;
    const Box tile{all.x + all.width / kTiles * static_cast<float>(i % kTiles),
                   all.y + all.height / kTiles * static_cast<float>(row), all.width / kTiles,
                   all.height / kTiles};
    if (contains({tile.center_x(), tile.center_y()})) left = hull(left.value_or(tile), tile);
  }
  if (!left) throw Error("the mask leaves nothing of the frame to look at");
  bounds_ = *left;
  size_ = {width, height};
}

}  // namespace subcat
