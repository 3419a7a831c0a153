#pragma once

#include <span>
#include <vector>

#include "subcat/detection.h"
#include "subcat/model.h"

namespace subcat {

struct MergeOptions {
  static constexpr double kModelThreshold = -1;

  double threshold = kModelThreshold;  ///< On confidence; negative for each label's operating point.
  double iou_threshold = 0.4;          ///< Of two boxes of a label that overlap more, the weaker goes.
  int max_detections = 0;              ///< 0 for no limit.
};

/// Calibrates each candidate with its subcategory's sigmoid, merges those that lie on one object, and
/// sorts the detections by whether they reach the threshold.
SUBCAT_API Detections calibrate(const Model& model, std::span<const Candidate> candidates,
                                const MergeOptions& options = {});

}  // namespace subcat
