// What an element can learn from the other elements of its pipeline.
#pragma once

#include <gst/base/gstbasetransform.h>

#include <memory>
#include <string>
#include <vector>

#include "gst/video_frame.h"

namespace subcat::gst {

/// An element upstream, and the pads by which raw video passes it.
struct Hop {
  std::unique_ptr<GstElement, Unref> element;
  std::unique_ptr<GstPad, Unref> in;
  std::unique_ptr<GstPad, Unref> out;

  std::string_view factory() const;
  bool is_detector() const { return factory() == "subcatdetect"; }
  bool has_property(const char* name) const;
  /// Whether it is one of the stock elements that can move pixels, and then lose or misplace ROI metas.
  bool is_mover() const;
  bool moves_pixels() const;
};

/// Nearest first. Where streams meet, it follows the one with the most detectors.
std::vector<Hop> hops_upstream(GstBaseTransform* element);

/// False if all upstream is known to attach no boxes: a source other than an app, decoders, converters and
/// queues.
bool may_have_other_detector(GstBaseTransform* element);

/// Where other detectors may be among the `hops`, as indices. The source comes after the last of them.
struct OtherDetectors {
  std::vector<size_t> places;
  bool by_app = false;  ///< An app may attach the boxes of any number of detectors.

  bool may_be_several() const { return by_app || places.size() != 1; }
};
OtherDetectors other_detectors(GstBaseTransform* element, const std::vector<Hop>& hops);

/// Whether an element upstream has obeyed the image-orientation tag. Before 1.24, videoflip passes it on even
/// so.
bool is_turned_upstream(GstBaseTransform* element);

/// Whether any subcat element downstream says yes. The query passes queues and tees ahead of the frames.
bool ask_downstream(GstBaseTransform* element, GstStructure* question);
gboolean say_yes(GstQuery* query);

/// "Does a detector need colour?"
inline constexpr const char* kColorQuestion = "subcat-color";

/// "Will one of these labels be redacted?"
GstStructure* redaction_question(const std::vector<std::string>& labels);
/// The labels in it; none if it is another question.
std::vector<std::string> labels_to_redact(const GstStructure* question);

}  // namespace subcat::gst
