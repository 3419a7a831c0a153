// Video goes through GStreamer, so that the tool sees the same pixels as the elements.
#pragma once

#include <filesystem>
#include <functional>

#include "gst/video_frame.h"
#include "support/pipeline.h"

namespace subcat::tool {

struct VideoFrame {
  GstBuffer* buffer;
  const GstVideoInfo& info;
};

/// Calls `visit` for each frame. Throws Error if the file is no video or breaks off with an error.
void read_video(const std::filesystem::path& path, const std::function<void(const VideoFrame&)>& visit);

/// The format follows the extension: .avi, .mkv, .mov, .mp4 or .webm.
class VideoWriter {
 public:
  explicit VideoWriter(const std::filesystem::path& path);
  void write(gst::BufferPtr buffer, const GstVideoInfo& info);
  void finish();

 private:
  Pipeline pipeline_;
};

}  // namespace subcat::tool
