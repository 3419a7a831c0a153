// The abstract base of all elements: an in-place video filter that no exception leaves.
#pragma once

#include <gst/base/gstbasetransform.h>

#include <string>

#include "gst/mapping.h"
#include "gst/timeline.h"
#include "gst/video_frame.h"
#include "subcat/error.h"

GST_DEBUG_CATEGORY_EXTERN(subcat_debug);
#define GST_CAT_DEFAULT subcat_debug

#define GST_TYPE_SUBCAT_FILTER (gst_subcat_filter_get_type())
G_DECLARE_DERIVABLE_TYPE(GstSubcatFilter, gst_subcat_filter, GST, SUBCAT_FILTER, GstBaseTransform)

namespace subcat::gst {

/// A buffer on its way through. Its metas are writable.
struct Frame : Moment {
  GstBaseTransform* element;
  GstBuffer* buffer;
  const GstVideoInfo& info;
  Mapping picture;     ///< How a player shows it.
  int64_t index;       ///< Counted from the element's start.
  bool discontinuous;  ///< It does not follow the last frame: there was a seek, or the picture's shape
                       ///< changed.

  MappedFrame map(GstMapFlags flags) const { return {buffer, info, flags}; }
  /// Posts each text once a run.
  void warn(const std::string& text) const;
  /// Tells the pipeline how long the element may hold a live frame.
  void report_latency(double seconds) const;
};

/// An Error with the code under which it goes on the bus. Plain ones count as bad settings, or, while
/// streaming, as a failed stream.
class ResourceError : public Error {
 public:
  ResourceError(GstResourceError error_code, const std::string& message) : Error(message), code(error_code) {}
  GstResourceError code;
};

void post_problem(gpointer element, GstMessageType type, const std::exception& problem, bool streaming);

}  // namespace subcat::gst

struct _GstSubcatFilterClass {
  GstBaseTransformClass parent_class;

  /// These two may throw. `process` returns false to drop the frame.
  void (*start)(GstSubcatFilter* self);
  bool (*process)(GstSubcatFilter* self, const subcat::gst::Frame& frame);
  /// Finishes work that runs in the background.
  void (*drain)(GstSubcatFilter* self);
  /// Answers a question from upstream, on any thread.
  bool (*answer)(GstSubcatFilter* self, const GstStructure* question);
};
