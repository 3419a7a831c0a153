#pragma once

#include <gst/video/video.h>

#include "gst/pointers.h"
#include "subcat/image.h"

namespace subcat::gst {

/// Every format that can be analysed as it is.
inline constexpr const char* kVideoCaps = GST_VIDEO_CAPS_MAKE(
    "{ I420, YV12, NV12, NV21, YUY2, UYVY, YVYU, Y42B, Y444, GRAY8, "
    "RGB, BGR, RGBx, BGRx, xRGB, xBGR, RGBA, BGRA, ARGB, ABGR }");

/// A mapped buffer, with the strides of its own video meta. It holds no reference, so the buffer stays
/// writable.
class MappedFrame {
 public:
  /// Throws Error if the buffer does not hold such a frame.
  MappedFrame(GstBuffer* buffer, const GstVideoInfo& info, GstMapFlags flags);
  ~MappedFrame() { gst_video_frame_unmap(&frame_); }
  MappedFrame(const MappedFrame&) = delete;
  MappedFrame& operator=(const MappedFrame&) = delete;

  GstVideoFrame* get() { return &frame_; }
  FrameView view() const;

 private:
  GstVideoFrame frame_{};
};

inline double to_seconds(GstClockTime time) { return static_cast<double>(time) / GST_SECOND; }

}  // namespace subcat::gst
