#include "support/video/live_reader.h"

#include <fmt/core.h>

#include <thread>
#include <utility>

#include "support/interruption.h"
#include "support/secrets.h"

namespace subcat::tool {
namespace {

constexpr int64_t kSecond = GST_SECOND;
constexpr int64_t kLivePoll = kSecond / 10;
constexpr int64_t kFirstFrameLimit = 15 * kSecond;  // A camera may send a key frame only this often.
constexpr int64_t kStallLimit = 3 * kSecond;
constexpr int64_t kLongestWait = 2 * kSecond;

int64_t monotonic_now() { return 1000 * g_get_monotonic_time(); }

gboolean is_worth_decoding(GstElement* /*decoder*/, GstPad* /*pad*/, GstCaps* caps, void* /*data*/) {
  if (!gst_caps_is_fixed(caps)) return TRUE;
  const std::string type = media_type_of(caps);
  if (type != "application/x-rtp") return !type.starts_with("audio/");
  return g_strcmp0(gst_structure_get_string(gst_caps_get_structure(caps, 0), "media"), "video") == 0;
}

void set_up_live_source(GstElement* /*decoder*/, GstElement* source, const char* uri) {
  const auto set = [&](const char* name, const char* value) {
    if (g_object_class_find_property(G_OBJECT_GET_CLASS(source), name))
      gst_util_set_object_arg(G_OBJECT(source), name, value);
  };
  if (!g_str_has_prefix(uri, "rtsp")) return set("retries", "0");
  set("latency", "100");
  set("tcp-timeout", "4000000");
  // UDP loses packets, and stays silent when the camera goes. rtspu:// asks for it.
  if (g_str_has_prefix(uri, "rtsp:")) set("protocols", "tcp");
}

// Sound needs a sink too: if it came before the first frame and had none, the source would stop.
void link_live_video(GstElement* decoder, GstPad* pad, GstElement* video) {
  if (gst_pad_link(pad, GST_PAD(video->sinkpads->data)) == GST_PAD_LINK_OK) return;
  GstElement* sink = gst_element_factory_make_full("fakesink", "async", FALSE, nullptr);
  gst_bin_add(GST_BIN(GST_ELEMENT_PARENT(decoder)), sink);
  gst_element_sync_state_with_parent(sink);
  gst_pad_link(pad, GST_PAD(sink->sinkpads->data));
}

std::string cause_of(GstMessage* message) {
  g_autoptr(GError) error = nullptr;
  gst_message_parse_error(message, &error, nullptr);
  if (g_error_matches(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_AUTHORIZED))
    return "the user or the password was refused";
  if (g_error_matches(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_OPEN_READ_WRITE))
    return "it cannot be opened, so check its address and that it is on";
  std::string text = error->message;
  if (text.ends_with('.')) text.pop_back();
  return text;
}

// Frames can be skipped only once they are decoded, so the decoder must never wait for the reader.
void skip_when_behind(GstElement* sink) { g_object_set(sink, "drop", TRUE, nullptr); }

}  // namespace

bool is_live(const Path& input) {
  std::error_code ignored;
  if (fs::is_character_file(input, ignored))
    return fs::canonical(input, ignored).filename().string().starts_with("video");
  // A camera may be unplugged at the start.
  return input.native().starts_with("/dev/video") || input.native().starts_with("/dev/v4l/") ||
         (input.native().find("://") != std::string::npos && gst_uri_is_valid(input.c_str()) &&
          !gst_uri_has_protocol(input.c_str(), "file"));
}

LiveReader::LiveReader(const Path& input, Hooks hooks)
    : uri_(input.native().find("://") == std::string::npos ? "v4l2://" + fs::absolute(input).string()
                                                           : input.string()),
      hooks_(std::move(hooks)),
      started_(monotonic_now()),
      last_arrival_(started_) {
  start_gstreamer();
  g_autofree char* protocol = gst_uri_get_protocol(uri_.c_str());
  if (!gst_uri_protocol_is_supported(GST_URI_SRC, protocol))
    throw Error(without_secrets(input), fmt::format("no GStreamer plugin here reads {}://", protocol));
}

void LiveReader::connect() {
  frames_ = longest_pause_ = 0;
  pipeline_.emplace(fmt::format("uridecodebin name=decoder  {} ! "
                                "appsink name=frames sync=false async=false max-buffers=2",
                                upright_frames()),
                    Path());
  GstElement* decoder = pipeline_->element("decoder");
  g_object_set(decoder, "uri", uri_.c_str(), nullptr);
  g_signal_connect(decoder, "source-setup", G_CALLBACK(set_up_live_source), uri_.data());
  g_signal_connect(decoder, "autoplug-continue", G_CALLBACK(is_worth_decoding), nullptr);
  g_signal_connect(decoder, "pad-added", G_CALLBACK(link_live_video), pipeline_->element("video"));
  // A failure is on the bus.
  gst_element_set_state(GST_ELEMENT(pipeline_->bin()), GST_STATE_PLAYING);
}

// Throws Error with the cause of a loss.
SamplePtr LiveReader::pull() {
  GstAppSink* sink = GST_APP_SINK(pipeline_->element("frames"));
  const int64_t limit = frames_ < 2 ? kFirstFrameLimit : std::max(kStallLimit, 3 * longest_pause_);
  for (const int64_t since = monotonic_now(); !interrupted();) {
    SamplePtr sample(gst_app_sink_try_pull_sample(sink, kLivePoll));
    bool ended = false;
    while (const MessagePtr message = pipeline_->next_message()) {
      if (message->type == GST_MESSAGE_ERROR) throw Error(cause_of(message.get()));
      ended |= message->type == GST_MESSAGE_EOS;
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
  VideoFrame frame{gst::BufferPtr(gst_buffer_ref(gst_sample_get_buffer(sample)))};
  if (!gst_video_info_from_caps(&frame.info, gst_sample_get_caps(sample)))
    throw Error("its frames are of an unknown format");
  const int64_t now = monotonic_now();
  const bool stamped = GST_BUFFER_PTS_IS_VALID(frame.buffer.get());
  const auto stamp = static_cast<int64_t>(GST_BUFFER_PTS(frame.buffer.get()));
  if (frames_ > 0) longest_pause_ = std::max(longest_pause_ - longest_pause_ / 64, now - last_arrival_);
  if (frames_++ == 0) {
    const bool whole_file = duration() > 0;
    offset_ = whole_file ? 0 : now - started_ - stamp;
    if (!whole_file) skip_when_behind(pipeline_->element("frames"));
  }
  if (std::exchange(failures_, 0) > 0) hooks_.back(gst::to_seconds(now - last_arrival_));
  last_arrival_ = now;
  frame.duration = frame.info.fps_n > 0
                       ? gst_util_uint64_scale_int(GST_SECOND, frame.info.fps_d, frame.info.fps_n)
                       : GST_SECOND / 25;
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
    if (!pipeline_) connect();
    try {
      const SamplePtr sample = pull();
      return sample ? std::optional(frame_of(sample.get())) : std::nullopt;
    } catch (const Error& error) {
      wait_after(error.what());
    }
  }
  return std::nullopt;
}

GstClockTime LiveReader::duration() const {
  gint64 duration = 0;
  if (pipeline_ && uri_.starts_with("http"))
    gst_element_query_duration(pipeline_->element("frames"), GST_FORMAT_TIME, &duration);
  return std::max<gint64>(duration, 0);
}

}  // namespace subcat::tool
