#pragma once

#include <gst/video/video.h>

#include <optional>

namespace subcat::gst {

/// When a frame happens.
struct Moment {
  double time = 0;            ///< Seconds that always grow, even in reverse or without timestamps.
  double duration = 0;        ///< The usual seconds between frames. At a variable rate it changes seldom.
  bool jumped = false;        ///< The timestamp went back too far to be jitter.
  std::optional<double> pts;  ///< The position in the stream, in seconds.
  GstClockTime running_time = GST_CLOCK_TIME_NONE;  ///< When it is due on the pipeline's clock.
};

/// Makes steady time of one stream's timestamps.
class Timeline {
 public:
  Moment advance(const GstBuffer* buffer, const GstSegment& segment, const GstVideoInfo& info);

 private:
  void learn_pace(double seconds);

  std::optional<double> time_;
  double offset_ = 0;  // From timestamps to `time_`.
  double pace_ = 0;    // The recent mean of the seconds between frames.
  double duration_ = 1.0 / 30;
};

}  // namespace subcat::gst
