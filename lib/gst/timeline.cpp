#include "gst/timeline.h"

#include <algorithm>

#include "gst/video_frame.h"

namespace subcat::gst {
namespace {

constexpr double kLongestJitter = 1;  // Seconds.

std::optional<double> position_of(GstClockTime stamp, const GstSegment& segment) {
  if (!GST_CLOCK_TIME_IS_VALID(stamp)) return std::nullopt;
  if (segment.format != GST_FORMAT_TIME) return to_seconds(stamp);
  GstClockTime position = 0;
  const int sign = gst_segment_to_stream_time_full(&segment, GST_FORMAT_TIME, stamp, &position);
  return sign != 0 ? sign * to_seconds(position) : to_seconds(stamp);
}

}  // namespace

void Timeline::learn_pace(double seconds) {
  if (seconds <= 0) return;
  const bool first = pace_ == 0;
  pace_ += (first ? 1 : 0.1) * (seconds - pace_);
  if (first || pace_ > 2 * duration_ || pace_ < duration_ / 2) duration_ = pace_;
}

Moment Timeline::advance(const GstBuffer* buffer, const GstSegment& segment, const GstVideoInfo& info) {
  const bool stamped = GST_BUFFER_PTS_IS_VALID(buffer);
  const double stamp = stamped ? (segment.rate < 0 ? -1 : 1) * to_seconds(buffer->pts) : 0;
  const double step = stamped && time_ ? stamp + offset_ - *time_ : 0;
  const bool forward = step > 1e-6;  // A repeated timestamp is not, however it was rounded.
  const double length = GST_BUFFER_DURATION_IS_VALID(buffer) ? to_seconds(buffer->duration) : 0;
  if (info.fps_n > 0) {
    duration_ = static_cast<double>(info.fps_d) / info.fps_n;
  } else {
    learn_pace(forward ? step : length);
  }
  if (!time_ || forward) {
    time_ = stamp + offset_;
  } else {
    *time_ += !stamped && length > 0 ? length : duration_;
    if (stamped) offset_ = *time_ - stamp;
  }
  return {
      *time_, duration_, -step > std::max(kLongestJitter, 2 * duration_), position_of(buffer->pts, segment),
      segment.format == GST_FORMAT_TIME ? gst_segment_to_running_time(&segment, GST_FORMAT_TIME, buffer->pts)
                                        : GST_CLOCK_TIME_NONE};
}

}  // namespace subcat::gst
