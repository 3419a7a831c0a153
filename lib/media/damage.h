#pragma once

#include <mutex>

#include "media/libav.h"

namespace subcat::media {

/// Demuxers and decoders pass over damaged data and go on. This notes the first sign of it in one file.
class Damage {
 public:
  Damage();
  ~Damage();
  Damage(const Damage&) = delete;
  Damage& operator=(const Damage&) = delete;

  /// Takes the errors that are logged for any demuxer or decoder whose `opaque` points to a Damage, and
  /// silences the rest. The log has one listener a process, and GStreamer's libav plugin takes that place
  /// when it loads, so this is called before each read.
  static void listen();

  /// Thread-safe.
  void note(const std::string& cause);
  /// For each packet that is read.
  void watch(const AVFormatContext& demuxer, const AVPacket& packet);
  /// At the end of the file. Empty if all is whole.
  std::string verdict(const AVFormatContext& demuxer) const;

 private:
  bool ends_early(const AVFormatContext& demuxer) const;

  std::string first_;
  int64_t reached_ = 0;  // By any stream, in nanoseconds.
  int64_t longest_step_ = 0;
  int64_t bytes_used_ = 0;
};

}  // namespace subcat::media
