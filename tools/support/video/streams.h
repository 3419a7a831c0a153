// What passes from a VideoReader to a VideoWriter. Times are nanoseconds from the start, and always advance.
#pragma once

#include <optional>

#include "gst/video_frame.h"
#include "support/video/pipeline.h"

namespace subcat::tool {

/// Upright, and with square pixels.
struct VideoFrame {
  gst::BufferPtr buffer;
  GstVideoInfo info{};
  GstClockTime time = 0;
  GstClockTime duration = 0;
  std::optional<double> pts;  ///< The position that the file gives it, in seconds.
};

/// Decoded, or as it was stored.
struct SoundPacket {
  size_t track = 0;
  SamplePtr sample;  ///< Null at the track's end.
};

}  // namespace subcat::tool
