#pragma once

#include <gst/gst.h>

#include <mutex>
#include <string>

namespace subcat::tool {

/// Decoders and demuxers pass over damaged data, and say so only in GStreamer's debug log. This listens
/// there. libav does not name the stream, so it suits one video at a time.
class Complaints {
 public:
  Complaints();
  ~Complaints();
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;

  /// Empty if there was none.
  std::string first() const;

 private:
  static void on_log(GstDebugCategory* category, GstDebugLevel level, const char* file, const char* function,
                     int line, GObject* object, GstDebugMessage* message, void* self);

  mutable std::mutex mutex_;  // Guards `first_`.
  std::string first_;
};

}  // namespace subcat::tool
