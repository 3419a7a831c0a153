#pragma once

#include <span>
#include <vector>

#include "subcat/detection.h"
#include "subcat/model.h"

namespace subcat {

/// For non-maximum suppression (NMS), and the threshold after it.
struct NmsOptions {
  static constexpr double kModelThreshold = -1;

  double threshold = kModelThreshold;  ///< On confidence; negative for each label's operating point.
  double iou_threshold = 0.4;          ///< Of two boxes of a label with a higher IoU, the weaker goes.
  int max_detections = 0;              ///< 0 for no limit.
};

using MergeOptions = NmsOptions;  ///< Another name for it.

/// Calibrates each candidate with its subcategory's sigmoid, runs NMS within each label, and
/// sorts the detections by whether they reach the threshold.
SUBCAT_API Detections calibrate(const Model& model, std::span<const Candidate> candidates,
                                const NmsOptions& options = {});

}  // namespace subcat
