#pragma once

#include <span>
#include <vector>

#include "subcat/detection.h"
#include "subcat/model.h"

namespace subcat {

/// The candidates of one label that lie on one object.
struct Group {
  int leader = 0;      ///< Index of the best calibrated candidate.
  float evidence = 0;  ///< The leader's expected IoU, plus the support of other subcategories.
  Box box;             ///< The members' weighted mean, in whole pixels.
};

/// Greedy NMS on calibrated scores, with box voting. All candidates belong to `mixture`. Strongest evidence
/// first. Groups below `least_confidence` may be left out.
SUBCAT_API std::vector<Group> non_maximum_suppression(const Mixture& mixture,
                                                      std::span<const Candidate> candidates,
                                                      float iou_threshold, float least_confidence = 0);

}  // namespace subcat
