// What subcatdetect and subcatcalibrate share.
#pragma once

#include "meta/publishing.h"
#include "subcat/calibration.h"

namespace subcat::gst {

inline constexpr DoubleProperty kThreshold{
    "threshold", "The least confidence to accept (-1 = the operating point stored in the model)",
    MergeOptions().threshold, -1, 1};
inline constexpr DoubleProperty kIouThreshold{
    "iou-threshold", "Of two boxes of a label that overlap more than this, the weaker is dropped",
    MergeOptions().iou_threshold, 0, 1};
inline constexpr IntProperty kMaxDetections{
    "max-detections", "The most objects to report in a frame (0 = no limit)", MergeOptions().max_detections};

/// Calibrates and merges the analysis's candidates, and publishes the accepted ones.
inline void settle(const Frame& frame, Analysis& analysis, const Model& model, const MergeOptions& options) {
  analysis.detections = calibrate(model, analysis.candidates, options);
  analysis.candidates.clear();
  analysis.raw = false;
  publish_objects(frame, analysis, analysis.detections.accepted);
}

}  // namespace subcat::gst
