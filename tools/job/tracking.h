#pragma once

#include "job/task.h"
#include "subcat/detector.h"
#include "subcat/tracker.h"

namespace subcat::tool {

inline Detections find_in(const JobFrame& frame, Detector& detector, const NmsOptions& options) {
  return detector.find(frame.view, options, {frame.reduction, frame.record.width, frame.record.height});
}

/// The frame's tracked objects, as subcattrack gives them.
inline std::vector<Detection> track(Tracker& tracker, const Detections& found, const JobFrame& frame) {
  frame.is_picture ? tracker.update(found, frame.time) : tracker.update(found, frame.view, frame.time);
  return tracker.objects_at(frame.time, frame.record.width, frame.record.height);
}

}  // namespace subcat::tool
