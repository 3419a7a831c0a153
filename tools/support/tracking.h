#pragma once

#include "subcat/tracker.h"
#include "support/job.h"

namespace subcat::tool {

/// The frame's tracked objects, as subcattrack gives them.
inline std::vector<Detection> track(Tracker& tracker, const Detections& found, const JobFrame& frame) {
  tracker.update(found, frame.time);
  tracker.follow(frame.view, frame.time);
  return tracker.objects_at(frame.time, frame.record.width, frame.record.height);
}

}  // namespace subcat::tool
