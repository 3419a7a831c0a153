// The one place that depends on GStreamer's version. Before 1.24 these do nothing.
#pragma once

#include "meta/results.h"

namespace subcat::gst {

/// Brings the frame's GstAnalytics meta up to date with its results: detections, tracks and the scene. Each
/// detection and its ROI meta get the same id, by which DL Streamer pairs them.
void write_analytics(const Frame& frame);

/// Adds the detections that we did not write to `found`, in the frame's pixels; one that is there already, as
/// a ROI, only gets its id. Returns whether an empty meta says that another detector has found nothing.
bool read_analytics(GstBuffer* buffer, std::vector<Published>& found);

}  // namespace subcat::gst
