// What passes from a VideoReader to a VideoWriter. Times are nanoseconds from the start, and always advance.
#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "gst/video_frame.h"
#include "picture/codecs/color_space.h"
#include "video/pipeline.h"

namespace subcat::tool {

/// Upright, and with square pixels.
struct VideoFrame {
  gst::BufferPtr buffer;
  GstVideoInfo info{};
  GstClockTime time = 0;
  GstClockTime duration = 0;
  std::optional<double> pts;  ///< The position that the file gives it, in seconds.
};

/// What turns decoded video into frames as a player shows them; to be followed by an appsink. Its videoflip
/// is called "turn".
std::string upright_frames();
/// What such an appsink gives, on black if it is transparent. Its time is left to the caller. Throws Error.
VideoFrame frame_in(GstSample* sample);
/// A copy that can be drawn on, without the captions and time codes that a buffer may carry.
VideoFrame bare_copy(const VideoFrame& frame);
/// Shares the pixels.
VideoFrame frame_around(const cv::Mat& bgr);
train::ColorSpace color_space_of(const GstVideoInfo& info);

/// Decoded, or as it was stored.
struct SoundPacket {
  size_t track = 0;
  SamplePtr sample;
};

}  // namespace subcat::tool
