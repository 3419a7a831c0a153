// Makes results public: as ROI metas, SubcatMeta, GstAnalytics and bus messages.
#pragma once

#include <span>

#include "meta/results.h"

namespace subcat::gst {

inline constexpr const char* kPostMessagesBlurb = "Post the results on the bus";

void register_public_meta();

/// `box` is in the frame's pixels.
GstVideoRegionOfInterestMeta* add_roi(const Frame& frame, const Detection& object, const Box& box, int id);

/// Replaces the analysis's public objects. Nothing is published if its boxes were lost.
void publish_objects(const Frame& frame, Analysis& analysis, std::span<const Detection> objects);

/// Rewrites SubcatMeta and GstAnalytics from the frame's results, and returns them.
Record publish_summary(const Frame& frame);

/// Posts element messages, but does not fill a bus that nobody reads.
class Announcer {
 public:
  /// The message is called `name`, and has the frame's times and the record.
  void post(const char* name, const Frame& frame, const Record& record);

 private:
  guint32 oldest_ = GST_SEQNUM_INVALID;  // The message at the head of the bus.
  int64_t unread_since_ = 0;             // The frame at which that was first seen.
  int64_t unread_ = 0;
};

}  // namespace subcat::gst
