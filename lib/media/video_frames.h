// Hands FFmpeg's frames to GStreamer.
#pragma once

#include "media/libav.h"
#include "media/media.h"

namespace subcat::media {

GstVideoOrientationMethod orientation_of(const AVStream& stream);

class VideoFrames {
 public:
  VideoFrames(AVFormatContext& demuxer, AVStream& stream);

  /// Shares the frame's pixels if they are in a usual format. Throws Error.
  gst::SamplePtr sample_of(AVFrame& frame);

 private:
  Owned<AVFrame> converted(const AVFrame& frame);
  gst::CapsPtr caps_of(AVFrame& frame, GstVideoFormat format) const;

  AVFormatContext& demuxer_;
  AVStream& stream_;
  Owned<SwsContext> scaler_;
};

}  // namespace subcat::media
