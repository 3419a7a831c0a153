#pragma once

#include <functional>

#include "video/camera_pipeline.h"
#include "video/frame_source.h"
#include "video/timeline.h"

namespace subcat::tool {

/// Reads a camera, without sound. After an error, an end or a stall it connects again, for ever. It gives the
/// newest frame, so a slow reader never falls behind. A playlist that states its length is read once, and
/// ends.
class LiveReader : public FrameSource {
 public:
  struct Hooks {
    std::function<void(const std::string& cause)> lost;  ///< Once for each gap.
    std::function<void(double seconds)> back;
    std::function<void()> waiting;  ///< Several times a second during a gap.
  };

  /// `input` must outlive it.
  LiveReader(const Input& input, Hooks hooks);

  std::optional<VideoFrame> next_frame() override;
  GstClockTime duration() const override { return duration_; }
  std::optional<Error> damage() override { return damage_; }

 private:
  void connect(bool over_udp);
  SamplePtr pull();
  VideoFrame frame_of(GstSample* sample);
  void wait_after(const std::string& cause);

  const Input& input_;
  Hooks hooks_;
  std::optional<CameraPipeline> pipeline_;
  GstClockTime duration_ = 0;
  std::optional<Error> damage_;
  const int64_t started_;  // This and the next are by the monotonic clock, in nanoseconds.
  int64_t last_arrival_;
  int64_t frames_ = 0;  // Of this connection.
  int64_t longest_pause_ = 0;
  int64_t offset_ = 0;  // From this connection's timestamps to the job's time.
  int failures_ = 0;    // Since the last frame.
  Timeline timeline_;
};

}  // namespace subcat::tool
