#pragma once

#include <algorithm>
#include <cmath>

namespace subcat {

/// A rectangle in pixels of the frame. Pixel (0, 0) covers [0, 1) x [0, 1); y points down.
struct Box {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  float right() const { return x + width; }
  float bottom() const { return y + height; }
  float center_x() const { return x + width / 2; }
  float center_y() const { return y + height / 2; }
  float area() const { return width * height; }
  bool operator==(const Box&) const = default;

  static Box around(float center_x, float center_y, float width, float height) {
    return {center_x - width / 2, center_y - height / 2, width, height};
  }
};

/// Has no area where the boxes do not meet.
inline Box intersection(const Box& a, const Box& b) {
  const float x = std::max(a.x, b.x);
  const float y = std::max(a.y, b.y);
  return {x, y, std::max(0.F, std::min(a.right(), b.right()) - x),
          std::max(0.F, std::min(a.bottom(), b.bottom()) - y)};
}

/// The least box that holds both.
inline Box hull(const Box& a, const Box& b) {
  const float x = std::min(a.x, b.x);
  const float y = std::min(a.y, b.y);
  return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

inline Box clipped(const Box& box, int width, int height) {
  return intersection(box, {0, 0, static_cast<float>(width), static_cast<float>(height)});
}

/// Moves each edge to the nearest pixel boundary.
inline Box rounded(const Box& box) {
  const float x = std::round(box.x);
  const float y = std::round(box.y);
  return {x, y, std::round(box.right()) - x, std::round(box.bottom()) - y};
}

/// Intersection over union.
inline float iou(const Box& a, const Box& b) {
  const float shared = intersection(a, b).area();
  return shared > 0 ? shared / (a.area() + b.area() - shared) : 0;
}

/// Another name for iou().
inline float overlap(const Box& a, const Box& b) { return iou(a, b); }

/// The share of `inner` that lies in `outer`.
inline float share_inside(const Box& inner, const Box& outer) {
  const float shared = intersection(inner, outer).area();
  return shared > 0 ? shared / inner.area() : 0;
}

}  // namespace subcat
