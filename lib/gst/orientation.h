#pragma once

#include <gst/video/video.h>

#include <optional>

namespace subcat::gst {

/// What a player does to the frames, as a `video-direction`, if `event` brings an image-orientation tag.
inline std::optional<GstVideoOrientationMethod> orientation_in(GstEvent* event) {
  if (GST_EVENT_TYPE(event) != GST_EVENT_TAG) return std::nullopt;
  GstTagList* tags = nullptr;
  gst_event_parse_tag(event, &tags);
  GstVideoOrientationMethod method = GST_VIDEO_ORIENTATION_IDENTITY;
  return gst_video_orientation_from_tag(tags, &method) ? std::optional(method) : std::nullopt;
}

}  // namespace subcat::gst
