#include "gst/mapping.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "subcat/image.h"

namespace subcat::gst {
namespace {

Box spanning(Point a, Point b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::abs(b.x - a.x), std::abs(b.y - a.y)};
}

// Frame pixels for each of the picture's, along the frame's axes.
Point scale_of(const Mapping& mapping) {
  return {mapping.area.width / static_cast<float>(mapping.transposed ? mapping.height : mapping.width),
          mapping.area.height / static_cast<float>(mapping.transposed ? mapping.width : mapping.height)};
}

}  // namespace

Mapping Mapping::of(int width, int height, double pixel_aspect, GstVideoOrientationMethod orientation) {
  constexpr double kAsGoodAsSquare = 0.01;
  if (!(pixel_aspect > 0) || std::abs(pixel_aspect - 1) < kAsGoodAsSquare) pixel_aspect = 1;
  const double across = width * std::max(pixel_aspect, 1.0);
  const double down = height / std::min(pixel_aspect, 1.0);
  const double fit = std::min(kMaxFrameSide / std::max(across, down), 1.0);
  const auto side = [&](double length) { return std::max(static_cast<int>(std::lround(length * fit)), 1); };
  const auto is = [&](auto... methods) { return ((orientation == methods) || ...); };
  Mapping mapping{side(across),
                  side(down),
                  {0, 0, static_cast<float>(width), static_cast<float>(height)},
                  is(GST_VIDEO_ORIENTATION_90R, GST_VIDEO_ORIENTATION_90L, GST_VIDEO_ORIENTATION_UL_LR,
                     GST_VIDEO_ORIENTATION_UR_LL),
                  is(GST_VIDEO_ORIENTATION_90L, GST_VIDEO_ORIENTATION_180, GST_VIDEO_ORIENTATION_HORIZ,
                     GST_VIDEO_ORIENTATION_UR_LL),
                  is(GST_VIDEO_ORIENTATION_90R, GST_VIDEO_ORIENTATION_180, GST_VIDEO_ORIENTATION_VERT,
                     GST_VIDEO_ORIENTATION_UR_LL)};
  if (mapping.transposed) std::swap(mapping.width, mapping.height);
  return mapping;
}

Point Mapping::to_frame(Point point) const {
  if (transposed) std::swap(point.x, point.y);
  const Point scale = scale_of(*this);
  return {flip_x ? area.right() - point.x * scale.x : area.x + point.x * scale.x,
          flip_y ? area.bottom() - point.y * scale.y : area.y + point.y * scale.y};
}

Point Mapping::to_picture(Point point) const {
  const Point scale = scale_of(*this);
  const float x = (flip_x ? area.right() - point.x : point.x - area.x) / scale.x;
  const float y = (flip_y ? area.bottom() - point.y : point.y - area.y) / scale.y;
  return transposed ? Point{y, x} : Point{x, y};
}

Box Mapping::to_frame(const Box& box) const {
  const Box whole =
      rounded(spanning(to_frame(Point{box.x, box.y}), to_frame(Point{box.right(), box.bottom()})));
  return {std::min(whole.x, area.right() - 1), std::min(whole.y, area.bottom() - 1),
          std::max(whole.width, 1.F), std::max(whole.height, 1.F)};
}

Box Mapping::to_picture(const Box& box) const {
  return spanning(to_picture(Point{box.x, box.y}), to_picture(Point{box.right(), box.bottom()}));
}

Point Mapping::down() const {
  return transposed ? Point{flip_x ? -1.F : 1.F, 0} : Point{0, flip_y ? -1.F : 1.F};
}

}  // namespace subcat::gst
