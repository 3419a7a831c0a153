#pragma once

#include <gst/app/app.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

#include "media/media.h"
#include "video/frame_source.h"
#include "video/input.h"
#include "video/timeline.h"

namespace subcat::tool {

/// A sound file, for one.
struct NoVideoError : Error {
  using Error::Error;
};

/// Decodes a file, a pipe or a download, on threads of its own and a few frames ahead. GStreamer then
/// converts and turns the frames, so that the tool sees the same pixels as the elements.
class VideoReader : public FrameSource {
 public:
  /// Sound in one of `stored_sound`'s formats stays as it is, and other sound is decoded. Null drops it all.
  /// Throws Error if the input is no video.
  explicit VideoReader(const Input& input, int video_track = 0, const GstCaps* stored_sound = nullptr);
  ~VideoReader() override;

  int video_tracks() const { return file_ ? file_->contents().video_tracks : 0; }

  /// Throws Error if there is not even one frame.
  std::optional<VideoFrame> next_frame() override;
  std::vector<CapsPtr> sound_formats() const override;
  std::vector<SoundPacket> sound_before(GstClockTime time) override;
  GstClockTime duration() const override { return file_->contents().duration; }
  std::optional<Error> damage() override;

 private:
  void feed(GstAppSrc* source);
  void queue_sound(media::Packet packet);
  std::string loss() const;

  const Path path_;
  Descriptor descriptor_;
  std::atomic<bool> closing_ = false;
  std::unique_ptr<media::File> file_;  // Null if the user interrupted its opening.
  std::vector<Timeline> sound_timelines_;

  Timeline timeline_;
  int64_t origin_ = 0;
  int64_t frames_ = 0;

  mutable std::mutex mutex_;                   // Guards the next three, which the pipeline's thread writes.
  std::deque<std::optional<int64_t>> stamps_;  // Of the frames that are in the pipeline.
  std::vector<std::deque<SamplePtr>> sound_;   // By track.
  std::string error_;

  std::optional<Pipeline> pipeline_;  // Last, so that its threads end before the rest goes.
};

}  // namespace subcat::tool
