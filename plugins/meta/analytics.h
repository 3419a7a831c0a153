// The one place that depends on GStreamer's version. Before 1.24 these do nothing.
#pragma once

#include "meta/geometry.h"
#include "meta/results.h"

namespace subcat::gst {

/// Writes the analysis's objects as GstAnalytics detections and tracks. Entries cannot be removed, so an
/// object that continues one of the `former` ones uses its entry.
void add_analytics(GstBuffer* buffer, Analysis& analysis, const std::vector<Published>& former,
                   const Mapping& mapping);

/// Writes a classification of the whole frame.
void add_analytics(GstBuffer* buffer, const Scene& scene);

}  // namespace subcat::gst
