// Video goes through GStreamer, so that the tool sees the same pixels as the elements.
#pragma once

#include <gst/app/app.h>

#include <deque>
#include <mutex>
#include <vector>

#include "subcat/error.h"
#include "support/video/complaints.h"
#include "support/video/frame_source.h"
#include "support/video/source.h"
#include "support/video/timeline.h"

namespace subcat::tool {

/// A sound file, for one.
struct NoVideoError : Error {
  using Error::Error;
};

/// Decodes a file or a pipe, on threads of its own and a few frames ahead.
class VideoReader : public FrameSource {
 public:
  /// Sound in one of `stored_sound`'s formats stays as it is, and other sound is decoded. Null drops it all.
  explicit VideoReader(Path path, CapsPtr stored_sound = {});

  /// Throws Error if there is not even one frame.
  std::optional<VideoFrame> next_frame() override;
  std::vector<CapsPtr> sound_formats() const override;
  std::vector<SoundPacket> sound_before(GstClockTime time) override;
  GstClockTime duration() const override;
  std::optional<Error> damage() override;

 private:
  struct Track {
    GstAppSink* sink = nullptr;
    CapsPtr format;
    Timeline timeline;
    SamplePtr held;  // Taken from the sink, but not yet due.
    bool ended = false;
  };

  void connect_decoder();
  bool may_expose(GstCaps* caps, GstElementFactory* factory) const;
  GstAppSink* add_sink();
  void link(GstPad* pad);
  void link_sound(GstPad* pad, GstCaps* caps);
  void note_undecodable(GstCaps* caps);
  void watch_end(GstPad* pad);

  SamplePtr pull(GstAppSink* sink);
  SamplePtr with_gif_time(SamplePtr sample) const;
  void read_bus();
  void begin(int64_t first_frame_time);
  SamplePtr retimed(Track& track, GstSample* sample) const;
  bool ends_early() const;
  std::string fault();
  [[noreturn]] void throw_without_frames();

  const Path path_;
  const VideoSource source_;
  const CapsPtr stored_sound_;
  Complaints complaints_;

  Timeline timeline_;
  int64_t origin_ = 0;
  int64_t frames_ = 0;
  GstClockTime last_time_ = 0;
  GstClockTime longest_frame_ = 0;
  std::string error_;
  std::string warning_;

  // Guards what follows, which the pipeline's threads write. The two lists are fixed once it has `begun_`.
  mutable std::mutex mutex_;
  std::deque<Track> tracks_;
  std::vector<GstAppSink*> unused_;
  bool begun_ = false;
  bool all_exposed_ = false;
  bool has_video_ = false;
  std::string media_type_;
  std::string undecodable_video_;
  std::string undecodable_sound_;
  GstClockTime reached_ = 0;  // By any stream.

  Pipeline pipeline_;  // Last, so that its threads end before the rest goes.
};

}  // namespace subcat::tool
