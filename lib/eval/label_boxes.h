#pragma once

#include <span>
#include <string>
#include <vector>

#include "subcat/dataset.h"

namespace subcat::train {

inline constexpr float kMatchIou = 0.5F;

enum class Verdict { kRight, kWrong, kIgnored };

struct Judgement {
  Verdict verdict = Verdict::kWrong;
  int object = -1;  ///< For a right box, its index in the picture's objects.
};

/// What one picture's annotation says about one label. It borrows the picture.
class LabelBoxes {
 public:
  LabelBoxes(const Picture& picture, const std::string& label);

  /// Indices in the picture's objects of those that should be found.
  const std::vector<int>& wanted() const { return wanted_; }

  /// Whether a window is certainly not an object, and so may be learned as a negative.
  bool is_negative(const Box& box) const;
  /// Whether the annotation can tell how good a box is.
  bool can_judge(const Box& box) const;
  /// Equation 7: the IoU with the nearest wanted object.
  float best_iou(const Box& box) const;

  /// PASCAL's protocol, for boxes sorted best first: a second box on an object is wrong.
  std::vector<Judgement> judge(std::span<const Box> boxes) const;

 private:
  bool is_unlabelled_area(const Box& box) const;
  bool is_on_excluded(const Box& box, float max_iou) const;

  const Picture& picture_;
  std::vector<int> wanted_;
  std::vector<int> excluded_;
};

}  // namespace subcat::train
