// The parts that both assigners' losses are made of.
#pragma once

#include <array>

#include "train/net/detection_loss.h"

namespace subcat::train {

inline constexpr float kLargestGrowth = 3;  // In natural logarithms.

// From the middle of the object, in units of its central part. At least one cell is within 1.
inline float distance_of(const Box& box, float x, float y) {
  return std::max(std::abs(x - box.center_x()) / std::max(box.width / 4, 0.55F),
                  std::abs(y - box.center_y()) / std::max(box.height / 4, 0.55F));
}

// Quality focal loss (Li et al., 2020): the score learns `goal`, and cells that are nearly right count
// little.
inline float score_loss(float score, float goal, float weight, float& gradient) {
  constexpr float kHopeless = -9;
  if (goal == 0 && score < kHopeless) return 0;
  const float tail = std::exp(-std::abs(score));
  const float chance = (score > 0 ? 1 : tail) / (1 + tail);
  const float entropy = std::max(score, 0.F) - score * goal + std::log1p(tail);
  const float error = chance - goal;
  gradient += weight * error * (error * error + 2 * chance * (1 - chance) * entropy);
  return weight * error * error * entropy;
}

// One subcategory's box at one cell, beside the right one. Its four terms are outputs 1 to 4.
class BoxFit {
 public:
  BoxFit(const float* outputs, float x, float y, const Box& goal)
      : goal_{goal.x, goal.y, goal.right(), goal.bottom()}, goal_area_(goal.area()) {
    for (int axis = 0; axis < 2; ++axis) {
      size_[axis] = kUsualCells * std::exp(std::clamp(outputs[3 + axis], -kLargestGrowth, kLargestGrowth));
      edges_[axis] = (axis == 0 ? x : y) + outputs[1 + axis] - size_[axis] / 2;
      edges_[axis + 2] = edges_[axis] + size_[axis];
      shared_[axis] =
          std::max(std::min(edges_[axis + 2], goal_[axis + 2]) - std::max(edges_[axis], goal_[axis]), 0.F);
    }
  }

  float iou() const { return shared_[0] * shared_[1] / joined(); }

  // The IoU that is missing, plus the edges' distances in `unit`s of cells, which still pull where the
  // boxes do not meet.
  float loss(float weight, float unit, float* gradient) const {
    const float pull = 1 / (8 * unit);
    float distances = 0;
    for (int axis = 0; axis < 2; ++axis) {
      const float by_shared = -shared_[1 - axis] * (1 + iou()) / joined();
      gradient[3 + axis] += weight * iou() * size_[0] * size_[1] / joined();
      for (const int edge : {axis, axis + 2}) {
        const float outward = edge == axis ? -1 : 1;
        const float excess = outward * (edges_[edge] - goal_[edge]);
        const float by_edge = weight * (excess > 0 ? pull : (shared_[axis] > 0 ? by_shared : 0) - pull);
        gradient[1 + axis] += by_edge * outward;
        gradient[3 + axis] += by_edge * size_[axis] / 2;
        distances += std::abs(excess);
      }
    }
    return weight * (1 - iou() + pull * distances);
  }

 private:
  float joined() const { return size_[0] * size_[1] + goal_area_ - shared_[0] * shared_[1]; }

  std::array<float, 4> goal_;
  float goal_area_;
  std::array<float, 4> edges_{};
  std::array<float, 2> size_{}, shared_{};
};

}  // namespace subcat::train
