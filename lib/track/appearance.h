#pragma once

#include <Eigen/Core>

#include "subcat/box.h"
#include "subcat/image.h"

namespace subcat {

/// How an object looks: the spread of its brightness and colour, in three bands from top to bottom. A
/// detector's own features are trained to make all of a label look alike, and other detectors give none.
class Appearance {
 public:
  Appearance(const FrameView& frame, const Box& box);

  /// Hellinger's distance, squared: 0 for the same look, and 1 for nothing in common.
  float distance(const Appearance& other) const { return 1 - roots_.dot(other.roots_); }
  void blend(const Appearance& other, float share) {
    roots_ = (roots_ + share * (other.roots_ - roots_)).normalized();
  }

 private:
  static constexpr int kBands = 3;
  static constexpr int kBins = 10;  // For each of brightness, blueness and redness.
  Eigen::Matrix<float, kBands * 3 * kBins, 1> roots_;
};

}  // namespace subcat
