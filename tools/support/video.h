// Video goes through GStreamer, so that the tool sees the same pixels as the elements.
#pragma once

#include <filesystem>
#include <functional>

#include "gst/video_frame.h"

namespace subcat::tool {

struct VideoFrame {
  GstBuffer* buffer;
  const GstVideoInfo& info;
};

/// Calls `visit` for each frame. Throws Error if the file is no video or breaks off with an error.
void read_video(const std::filesystem::path& path, const std::function<void(const VideoFrame&)>& visit);

/// Starts GStreamer, once.
void start_gstreamer();

class Pipeline {
 public:
  /// Errors name `file`.
  Pipeline(const std::string& description, std::filesystem::path file);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// The pipeline keeps the element alive.
  GstElement* element(const char* name) const;
  void play();
  /// Throws an error that is on the bus, or arrives within `timeout`. Returns whether the stream has ended.
  bool check(GstClockTime timeout = 0);

 private:
  std::filesystem::path file_;
  GstElement* pipeline_ = nullptr;
};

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
