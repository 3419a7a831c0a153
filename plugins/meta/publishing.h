// Makes results public: as ROI metas, SubcatMeta, GstAnalytics and bus messages.
#pragma once

#include "meta/results.h"

namespace subcat::gst {

inline constexpr BoolProperty kPostMessages{"post-messages", "Post the results on the bus", true};

void register_public_meta();

/// Replaces the analysis's public objects. Nothing is published if its boxes were lost.
void publish_objects(const Frame& frame, Analysis& analysis, const std::vector<Detection>& objects);

/// Rewrites SubcatMeta from the frame's results, and returns them.
Summary publish_summary(const Frame& frame);

/// Posts an element message called `name` with the frame's times and the record.
void post_record(GstBaseTransform* element, const char* name, const Frame& frame, const Record& record);

}  // namespace subcat::gst
