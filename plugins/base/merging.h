// What subcatdetect and subcatcalibrate share.
#pragma once

#include <algorithm>

#include "meta/publishing.h"
#include "subcat/calibration.h"

namespace subcat::gst {

void add_merge_properties(auto& type) {
  type.add("threshold", &MergeOptions::threshold,
           "The least confidence to accept (-1 = the operating point stored in the model)", -1, 1);
  type.add("iou-threshold", &MergeOptions::iou_threshold,
           "Of two boxes of a label that overlap more than this, the weaker is dropped", 0, 1);
  type.add("max-detections", &MergeOptions::max_detections,
           "The most objects to report in a frame (0 = no limit); tracks, counts and redaction get them all");
}

/// Calibrates and merges the analysis's candidates, and publishes the best of the accepted ones.
inline void settle(const Frame& frame, Analysis& analysis, const MergeOptions& options) {
  analysis.detections = calibrate(*analysis.model, analysis.candidates, for_redaction(options));
  analysis.candidates.clear();
  analysis.raw = false;
  const std::span accepted = analysis.detections.accepted;
  const size_t limit = options.max_detections > 0 ? options.max_detections : accepted.size();
  publish_objects(frame, analysis, accepted.first(std::min(limit, accepted.size())));
}

}  // namespace subcat::gst
