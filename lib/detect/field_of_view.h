#pragma once

#include "subcat/detector.h"
#include "subcat/shape.h"

namespace subcat {

/// The part of a frame that a scan's `region` and `mask` leave.
class FieldOfView {
 public:
  FieldOfView() = default;
  /// Throws Error for text that is not a list of areas.
  explicit FieldOfView(const ScanOptions& options);

  bool is_whole() const { return regions_.empty() && masks_.empty(); }
  /// Throws Error if an area is outside such a frame, or nothing is left of it.
  void set_frame_size(int width, int height);
  /// The least rectangle that holds what is left.
  const Box& bounds() const { return bounds_; }
  bool contains(Point point) const;

 private:
  std::vector<Shape> regions_, masks_, placed_regions_, placed_masks_;
  std::pair<int, int> size_;
  Box bounds_;
};

}  // namespace subcat
