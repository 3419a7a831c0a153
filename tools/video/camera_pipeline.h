#pragma once

#include <gio/gio.h>
#include <gst/app/app.h>

#include <atomic>

#include "video/input.h"
#include "video/pipeline.h"

namespace subcat::tool {

/// One connection to a camera, which decodes its video and drops its sound.
class CameraPipeline {
 public:
  /// It starts at once; a failure is on the bus. `input` must outlive it.
  CameraPipeline(const Input& input, bool over_udp);

  GstAppSink* frames() const { return GST_APP_SINK(pipeline_.element("frames")); }
  MessagePtr next_message() { return pipeline_.next_message(); }
  /// An error message, in words for the user.
  std::string cause_of(GstMessage* error) const;
  /// Whether an RTSP camera has answered, and then failed in a way that it may not over UDP.
  bool may_need_udp(GstMessage* error) const;

 private:
  void set_up_source(GstElement* source);
  void set_up_webcam();
  bool trusts(GTlsConnection* connection, GTlsCertificate* certificate) const;

  const Input& input_;
  const bool over_udp_;
  std::atomic<bool> distrusted_ = false;
  Pipeline pipeline_;  // Last, so that its threads end before the rest goes.
};

/// Throws Error unless the file holds certificates in PEM.
void require_certificates(const Path& ca_file);

}  // namespace subcat::tool
