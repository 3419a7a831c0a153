// Self-distillation. On a hundred pictures, tuning soon forgets what the base knew of people, cars and rooms,
// and the model then fires on them. So on backgrounds, the deepest map must stay near the base's.
#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "detect/net/network.h"
#include "train/net/float_network.h"

namespace subcat::train {

/// It borrows the base.
class SelfDistillation {
 public:
  explicit SelfDistillation(const net::Network& base);

  /// Appends a head that shows the map, to a network that began as the base.
  void add_head_to(FloatNetwork& network) const;

  /// What the base makes of 8-bit RGB pixels.
  net::Map goal_for(const cv::Mat& pixels) const;

  /// Replaces the head's output for a crop by its gradient, and returns the loss. The goal may be empty.
  float loss(const net::Map& goal, std::span<float> cells) const;

 private:
  const net::Network& base_;
  int layer_ = 0;
};

}  // namespace subcat::train
