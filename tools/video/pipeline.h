#pragma once

#include <gst/gst.h>

#include <string>

#include "console/path.h"
#include "gst/pointers.h"

namespace subcat::tool {

using gst::CapsPtr;
using gst::MessagePtr;
using gst::SamplePtr;

/// Starts GStreamer, once.
void start_gstreamer();

std::string uri_of(const Path& path);
std::string media_type_of(const GstCaps* caps);
/// What an error or warning message says.
std::string text_of(GstMessage* message);

class Pipeline {
 public:
  /// Errors name `file`.
  Pipeline(const std::string& description, Path file);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  GstBin* bin() const { return GST_BIN(pipeline_); }
  /// The pipeline keeps the element alive.
  GstElement* element(const char* name) const;
  void play();

  /// The next error, warning or end of stream, if one arrives within `timeout`.
  MessagePtr next_message(GstClockTime timeout = 0);
  /// Throws an error that is on the bus, or arrives within `timeout`. Returns whether the stream has ended.
  bool check(GstClockTime timeout = 0);

 private:
  Path file_;
  GstElement* pipeline_ = nullptr;
};

}  // namespace subcat::tool
