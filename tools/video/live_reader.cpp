#include "video/live_reader.h"

#include <fmt/core.h>

#include <thread>
#include <utility>

#include "console/interruption.h"

namespace subcat::tool {
namespace {

constexpr int64_t kSecond = GST_SECOND;
constexpr int64_t kLivePoll = kSecond / 10;
constexpr int64_t kFirstFrameLimit = 15 * kSecond;  // A camera may send a key frame only this often.
constexpr int64_t kStallLimit = 3 * kSecond;
constexpr int64_t kLongestWait = 2 * kSecond;

int64_t monotonic_now() { return 1000 * g_get_monotonic_time(); }

// Frames can be skipped only once they are decoded, so the decoder must never wait for the reader.
void skip_when_behind(GstAppSink* sink) { g_object_set(sink, "drop", TRUE, nullptr); }

}  // namespace

LiveReader::LiveReader(const Input& input, Hooks hooks)
    : input_(input), hooks_(std::move(hooks)), started_(monotonic_now()), last_arrival_(started_) {}

void LiveReader::connect(bool over_udp) {
  frames_ = longest_pause_ = 0;
  pipeline_.emplace(input_, over_udp);
}

// Throws Error with the cause of a loss.
SamplePtr LiveReader::pull() {
  const int64_t limit = frames_ < 2 ? kFirstFrameLimit : std::max(kStallLimit, 3 * longest_pause_);
  for (const int64_t since = monotonic_now(); !interrupted();) {
    GstAppSink* sink = pipeline_->frames();
    SamplePtr sample(gst_app_sink_try_pull_sample(sink, kLivePoll));
    bool ended = false;
    while (const MessagePtr message = pipeline_->next_message()) {
      ended |= message->type == GST_MESSAGE_EOS;
      if (message->type != GST_MESSAGE_ERROR) continue;
      if (frames_ > 0 || !pipeline_->may_need_udp(message.get()))
        throw Error(pipeline_->cause_of(message.get()));
      connect(true);
      return pull();
    }
    if (sample) return sample;
    if (frames_ > 0 && (ended || gst_app_sink_is_eos(sink))) {
      if (duration() > 0) break;
      throw Error("the stream has ended");
    }
    if (monotonic_now() - since > limit)
      throw Error(fmt::format("no frame has come for {} s", limit / kSecond));
    // A sink that has not started yet does not wait.
    if (gst_app_sink_is_eos(sink)) std::this_thread::sleep_for(std::chrono::nanoseconds(kLivePoll / 5));
    if (failures_ > 0) hooks_.waiting();
  }
  return {};
}

VideoFrame LiveReader::frame_of(GstSample* sample) {
  VideoFrame frame = frame_in(sample);
  const int64_t now = monotonic_now();
  const bool stamped = GST_BUFFER_PTS_IS_VALID(gst_sample_get_buffer(sample));
  const auto stamp = static_cast<int64_t>(GST_BUFFER_PTS(gst_sample_get_buffer(sample)));
  if (frames_ > 0) longest_pause_ = std::max(longest_pause_ - longest_pause_ / 64, now - last_arrival_);
  if (frames_++ == 0) {
    gint64 stated = 0;
    if (input_.address && input_.address->scheme.starts_with("http"))
      gst_element_query_duration(GST_ELEMENT(pipeline_->frames()), GST_FORMAT_TIME, &stated);
    duration_ = std::max<gint64>(stated, 0);
    offset_ = duration_ > 0 ? 0 : now - started_ - stamp;
    if (duration_ == 0) skip_when_behind(pipeline_->frames());
  }
  if (std::exchange(failures_, 0) > 0) hooks_.back(gst::to_seconds(now - last_arrival_));
  last_arrival_ = now;
  frame.time =
      timeline_.place(stamped ? stamp + offset_ : now - started_, static_cast<int64_t>(frame.duration));
  frame.pts = gst::to_seconds(frame.time);
  return frame;
}

void LiveReader::wait_after(const std::string& cause) {
  pipeline_.reset();
  if (failures_ == 0) hooks_.lost(without_secrets(cause));
  failures_ = std::min(failures_ + 1, 16);
  for (int64_t left = std::min(kLivePoll << failures_, kLongestWait); left > 0 && !interrupted();
       left -= kLivePoll) {
    std::this_thread::sleep_for(std::chrono::nanoseconds(kLivePoll));
    hooks_.waiting();
  }
}

std::optional<VideoFrame> LiveReader::next_frame() {
  while (!interrupted()) {
    if (!pipeline_) connect(false);
    try {
      const SamplePtr sample = pull();
      return sample ? std::optional(frame_of(sample.get())) : std::nullopt;
    } catch (const Error& error) {
      // To begin again would count everything twice.
      if (duration_ > 0) {
        damage_.emplace(input_.path, without_secrets(error.what()));
        break;
      }
      wait_after(error.what());
    }
  }
  return std::nullopt;
}

}  // namespace subcat::tool
