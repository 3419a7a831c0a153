// The one place that depends on GStreamer's version. Before 1.24 these do nothing.
#pragma once

#include <map>

#include "meta/results.h"

namespace subcat::gst {

/// Writes those of the analysis's objects that have no entry yet as GstAnalytics detections.
void add_analytics(GstBuffer* buffer, Analysis& analysis, const Mapping& mapping);

/// Adds the detections that none of `known` wrote to `found`, in the frame's pixels; one that is there
/// already, as a ROI, only gets its id. Returns whether another detector has analysed the frame.
bool read_analytics(GstBuffer* buffer, std::span<const Analysis> known, std::vector<Published>& found);

/// In running time, as GStreamer's own tracker gives it.
struct TrackLife {
  GstClockTime first_seen = GST_CLOCK_TIME_NONE;
  GstClockTime last_seen = GST_CLOCK_TIME_NONE;
  bool lost = false;
};

/// Writes the tracks, by id, and relates the analysis's objects to theirs.
void add_analytics(GstBuffer* buffer, const Analysis& analysis, const std::map<int64_t, TrackLife>& tracks);

/// Writes a classification of the whole frame.
void add_analytics(GstBuffer* buffer, const Scene& scene);

}  // namespace subcat::gst
