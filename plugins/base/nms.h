// What subcatdetect and subcatcalibrate share.
#pragma once

#include <algorithm>

#include "meta/publishing.h"
#include "subcat/calibration.h"

namespace subcat::gst {

void add_nms_properties(auto& type) {
  type.add("threshold", &NmsOptions::threshold,
           "The least confidence to accept (-1 = the operating point stored in the model)", -1, 1);
  type.add("iou-threshold", &NmsOptions::iou_threshold,
           "For NMS: of two boxes of a label with a higher IoU, the weaker is dropped", 0, 1);
  type.add("max-detections", &NmsOptions::max_detections,
           "The most objects to report in a frame (0 = no limit); tracks, counts and redaction get them all");
}

/// Publishes the best of the analysis's accepted detections.
inline void settle(const Frame& frame, Analysis& analysis, const NmsOptions& options) {
  analysis.candidates.clear();
  analysis.raw = false;
  const std::span accepted = analysis.detections.accepted;
  const size_t limit = options.max_detections > 0 ? options.max_detections : accepted.size();
  publish_objects(frame, analysis, accepted.first(std::min(limit, accepted.size())));
}

}  // namespace subcat::gst
