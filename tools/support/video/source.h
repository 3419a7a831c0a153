#pragma once

#include <optional>

#include "support/descriptor.h"
#include "support/media_kind.h"
#include "support/video/gif.h"
#include "support/video/pipeline.h"
#include "support/video/structure.h"

namespace subcat::tool {

/// A file or a pipe, made fit for uridecodebin to read. It must outlive the pipeline.
class VideoSource {
 public:
  /// Throws Error if there is nothing to read.
  explicit VideoSource(const Path& path);

  const std::string& uri() const { return uri_; }
  /// For the element that uridecodebin makes of the URI.
  void set_up(GstElement* element) const;
  /// For a video decoder's sink pad.
  void set_up_video(GstPad* pad) const;

  bool is_pipe() const { return static_cast<bool>(pipe_); }
  const std::optional<Gif>& gif() const { return gif_; }
  /// What the demuxer is not told; else 0.
  GstClockTime hidden_duration() const;
  /// Whether its bytes show that a part is missing.
  bool is_incomplete(const std::string& media_type) const;

 private:
  FileBytes bytes_;
  Descriptor pipe_;
  std::optional<Gif> gif_;
  std::optional<Mp4Movie> movie_;
  std::string uri_;
};

}  // namespace subcat::tool
