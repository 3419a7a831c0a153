#include "support/video/reader.h"

#include <fmt/core.h>
#include <gst/pbutils/pbutils.h>

#include <ctime>
#include <set>

#include "support/interruption.h"

namespace subcat::tool {
namespace {

constexpr GstClockTime kPoll = 50 * GST_MSECOND;
constexpr int kUsualFrameRate = 25;  // What players assume for a stream that gives no times.

// decodebin's answers to "autoplug-select", which no header declares.
enum class Autoplug { kTry, kExpose, kSkip };

// The demuxers that gst-libav wraps are not told where a file ends, and some then read on for ever.
bool may_never_end(GstElementFactory* factory) {
  const std::string_view name = GST_OBJECT_NAME(factory);
  return name.starts_with("avdemux_") && name != "avdemux_ivf";
}

VideoReader& reader_of(void* self) { return *static_cast<VideoReader*>(self); }

// `convert` is one of gst_segment_to_*_time_full.
template <typename Convert>
std::optional<int64_t> time_of(GstSample* sample, Convert convert) {
  const GstSegment* segment = gst_sample_get_segment(sample);
  const GstClockTime pts = GST_BUFFER_PTS(gst_sample_get_buffer(sample));
  guint64 time = 0;
  const int sign = segment->format == GST_FORMAT_TIME ? convert(segment, GST_FORMAT_TIME, pts, &time) : 0;
  if (sign == 0) return std::nullopt;
  return sign * static_cast<int64_t>(time);
}

std::optional<int64_t> running_time(GstSample* sample) {
  return time_of(sample, gst_segment_to_running_time_full);
}

GstClockTime duration_of(const GstBuffer* buffer) {
  return GST_BUFFER_DURATION_IS_VALID(buffer) ? GST_BUFFER_DURATION(buffer) : 0;
}

}  // namespace

std::string upright_frames() {
  return fmt::format(
      "videoconvert name=video ! {} ! videoscale ! video/x-raw,pixel-aspect-ratio=1/1 ! videoflip "
      "video-direction=auto",
      gst::kVideoCaps);
}

VideoReader::VideoReader(Path path, CapsPtr stored_sound)
    : path_(std::move(path)),
      source_(path_),
      stored_sound_(std::move(stored_sound)),
      pipeline_(
          fmt::format(
              "uridecodebin name=decoder  {} ! appsink name=frames sync=false async=false max-buffers=4",
              upright_frames()),
          path_) {
  g_object_set(pipeline_.element("decoder"), "uri", source_.uri().c_str(), nullptr);
  connect_decoder();
  // A failure is on the bus, where next_frame() finds it.
  gst_element_set_state(GST_ELEMENT(pipeline_.bin()), GST_STATE_PLAYING);
}

void VideoReader::connect_decoder() {
  const auto connect = [&](const char* signal, auto* callback) {
    g_signal_connect(pipeline_.element("decoder"), signal, G_CALLBACK(callback), this);
  };
  connect(
      "source-setup",
      +[](GstElement*, GstElement* source, void* self) { reader_of(self).source_.set_up(source); });
  connect(
      "autoplug-continue", +[](GstElement*, GstPad*, GstCaps* caps, void* self) -> gboolean {
        const std::lock_guard lock(reader_of(self).mutex_);
        if (reader_of(self).media_type_.empty()) reader_of(self).media_type_ = media_type_of(caps);
        return !media_type_of(caps).ends_with("/x-raw");
      });
  connect(
      "autoplug-select", +[](GstElement*, GstPad*, GstCaps* caps, GstElementFactory* factory, void* self) {
        if (may_never_end(factory)) return Autoplug::kSkip;
        return reader_of(self).may_expose(caps, factory) ? Autoplug::kExpose : Autoplug::kTry;
      });
  connect(
      "deep-element-added", +[](GstBin*, GstBin*, GstElement* element, void* self) {
        if (GST_IS_VIDEO_DECODER(element))
          reader_of(self).source_.set_up_video(GST_VIDEO_DECODER_SINK_PAD(element));
      });
  connect(
      "pad-added", +[](GstElement*, GstPad* pad, void* self) { reader_of(self).link(pad); });
  connect(
      "unknown-type", +[](GstElement*, GstPad* pad, GstCaps* caps, void* self) {
        reader_of(self).watch_end(pad);
        reader_of(self).note_undecodable(caps);
      });
  connect(
      "no-more-pads", +[](GstElement*, void* self) {
        const std::lock_guard lock(reader_of(self).mutex_);
        reader_of(self).all_exposed_ = true;
      });
}

// The decoder would give each frame the time of the first.
SamplePtr VideoReader::with_gif_time(SamplePtr sample) const {
  const std::optional<Gif>& gif = source_.gif();
  if (!sample || !gif || frames_ >= std::ssize(gif->frames)) return sample;
  const gst::BufferPtr buffer(gst_buffer_copy(gst_sample_get_buffer(sample.get())));
  GST_BUFFER_PTS(buffer.get()) = gif->frames[frames_].time;
  GST_BUFFER_DURATION(buffer.get()) = gif->frames[frames_].duration;
  return SamplePtr(gst_sample_new(buffer.get(), gst_sample_get_caps(sample.get()),
                                  gst_sample_get_segment(sample.get()), nullptr));
}

bool VideoReader::may_expose(GstCaps* caps, GstElementFactory* factory) const {
  return gst_element_factory_list_is_type(factory, GST_ELEMENT_FACTORY_TYPE_DECODER) &&
         media_type_of(caps).starts_with("audio/") &&
         (!stored_sound_ || gst_caps_is_subset(caps, stored_sound_.get()));
}

GstAppSink* VideoReader::add_sink() {
  GstElement* sink =
      gst_element_factory_make_full("appsink", "sync", FALSE, "async", FALSE, "wait-on-eos", FALSE, nullptr);
  gst_bin_add(pipeline_.bin(), sink);
  gst_element_sync_state_with_parent(sink);
  return GST_APP_SINK(sink);
}

void VideoReader::link(GstPad* pad) {
  watch_end(pad);
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  const std::string type = caps ? media_type_of(caps) : "";
  const std::lock_guard lock(mutex_);
  if (type == "video/x-raw") {
    // Of several, the first is linked.
    g_autoptr(GstPad) video = gst_element_get_static_pad(pipeline_.element("video"), "sink");
    has_video_ |= gst_pad_link(pad, video) == GST_PAD_LINK_OK;
  } else if (type.starts_with("audio/") && stored_sound_) {
    link_sound(pad, caps);
  }
  if (gst_pad_is_linked(pad) || begun_) return;
  // The others are read to their end too, as any of them may be what the file's duration is that of.
  unused_.push_back(add_sink());
  g_object_set(unused_.back(), "drop", TRUE, "max-buffers", 1, nullptr);
  gst_pad_link(pad, GST_BASE_SINK_PAD(unused_.back()));
}

void VideoReader::link_sound(GstPad* pad, GstCaps* caps) {
  // Its queue has no limit, as the file may hold any amount of sound before its next frame.
  if (!begun_) tracks_.push_back({add_sink(), CapsPtr(gst_caps_ref(caps))});
  // In a stream that is joined from several, new pads take the places of the old.
  for (const Track& track : tracks_) {
    if (gst_pad_link(pad, GST_BASE_SINK_PAD(track.sink)) == GST_PAD_LINK_OK) return;
  }
}

void VideoReader::note_undecodable(GstCaps* caps) {
  if (!gst_caps_is_fixed(caps)) return;
  gst_pb_utils_init();
  g_autofree char* name = gst_pb_utils_get_codec_description(caps);
  const std::string type = media_type_of(caps);
  const std::lock_guard lock(mutex_);
  if (type.starts_with("audio/")) {
    undecodable_sound_ = name;
  } else if (type.starts_with("video/") || type == media_type_) {
    undecodable_video_ = name;
  }
}

void VideoReader::watch_end(GstPad* pad) {
  const auto on_buffer = [](GstPad*, GstPadProbeInfo* info, void* self) {
    const GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
    VideoReader& reader = reader_of(self);
    const std::lock_guard lock(reader.mutex_);
    if (GST_BUFFER_PTS_IS_VALID(buffer))
      reader.reached_ = std::max(reader.reached_, GST_BUFFER_PTS(buffer) + duration_of(buffer));
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, this, nullptr);
}

void VideoReader::read_bus() {
  while (const MessagePtr message = pipeline_.next_message()) {
    if (message->type == GST_MESSAGE_ERROR && error_.empty()) error_ = text_of(message.get());
    // uridecodebin's own warnings are of streams that it has no decoder for.
    if (message->type == GST_MESSAGE_WARNING && warning_.empty() && !GST_IS_BIN(message->src))
      warning_ = text_of(message.get());
  }
}

// Frames that were queued before an error still come, and not every error is followed by an end of stream. So
// the wait is over when the process has stopped using the CPU, which a slow or busy machine does not cause.
SamplePtr VideoReader::pull(GstAppSink* sink) {
  constexpr int kPollsAfterError = 10;
  constexpr int kPollsToStall = 200;
  constexpr std::clock_t kCostOfPoll = CLOCKS_PER_SEC / 1000;
  std::clock_t since = std::clock();
  for (int polls = 1; !interrupted(); ++polls) {
    SamplePtr sample(gst_app_sink_try_pull_sample(sink, kPoll));
    read_bus();
    if (sample || gst_app_sink_is_eos(sink)) return sample;
    if (const std::lock_guard lock(mutex_); all_exposed_ && !has_video_) break;
    if (polls < (error_.empty() ? kPollsToStall : kPollsAfterError)) continue;
    const bool idle = std::clock() - since < polls * kCostOfPoll;
    if (idle && error_.empty() && !source_.is_pipe()) error_ = "decoding has stalled";
    if (idle && !error_.empty()) break;
    since = std::clock();
    polls = 0;
  }
  return {};
}

// The video starts with its first frame or its first sound.
void VideoReader::begin(int64_t first_frame_time) {
  if (const std::lock_guard lock(mutex_); std::exchange(begun_, true)) return;
  origin_ = first_frame_time;
  for (Track& track : tracks_) {
    track.held.reset(gst_app_sink_try_pull_sample(track.sink, GST_SECOND));
    const auto start = track.held ? running_time(track.held.get()) : std::nullopt;
    if (start) origin_ = std::min(origin_, std::max<int64_t>(*start, 0));
  }
  for (Track& track : tracks_) track.held = retimed(track, track.held.get());
}

std::optional<VideoFrame> VideoReader::next_frame() {
  const SamplePtr sample = with_gif_time(pull(GST_APP_SINK(pipeline_.element("frames"))));
  if (!sample && frames_ == 0 && !interrupted()) throw_without_frames();
  if (!sample) return std::nullopt;
  VideoFrame frame{gst::BufferPtr(gst_buffer_ref(gst_sample_get_buffer(sample.get())))};
  GstVideoInfo& info = frame.info;
  if (!gst_video_info_from_caps(&info, gst_sample_get_caps(sample.get())))
    throw Error(path_, "has frames of an unknown format");
  frame.duration = duration_of(frame.buffer.get());
  if (frame.duration == 0) {
    if (info.fps_n == 0) std::tie(info.fps_n, info.fps_d) = std::pair(kUsualFrameRate, 1);
    frame.duration = gst_util_uint64_scale_int(GST_SECOND, info.fps_d, info.fps_n);
  }
  const int64_t time = timeline_.place(running_time(sample.get()), static_cast<int64_t>(frame.duration));
  if (frames_++ == 0) begin(time);
  frame.time = time - origin_;
  if (const auto position = time_of(sample.get(), gst_segment_to_stream_time_full))
    frame.pts = gst::to_seconds(std::max<int64_t>(*position, 0));
  longest_frame_ =
      std::max({longest_frame_, frame.duration, frame.time - std::exchange(last_time_, frame.time)});
  return frame;
}

std::vector<CapsPtr> VideoReader::sound_formats() const {
  std::vector<CapsPtr> formats;
  formats.reserve(tracks_.size());
  for (const Track& track : tracks_) formats.emplace_back(gst_caps_ref(track.format.get()));
  return formats;
}

// Null for sound from before the start, which an edit has cut away.
SamplePtr VideoReader::retimed(Track& track, GstSample* sample) const {
  if (!sample) return {};
  const gst::BufferPtr buffer(gst_buffer_copy(gst_sample_get_buffer(sample)));
  int64_t time = 0;
  if (!GST_BUFFER_FLAG_IS_SET(buffer.get(), GST_BUFFER_FLAG_HEADER)) {
    const auto duration = static_cast<int64_t>(duration_of(buffer.get()));
    time = track.timeline.place(running_time(sample), duration) - origin_;
    if (time + duration / 2 < 0) return {};
  }
  GST_BUFFER_PTS(buffer.get()) = GST_BUFFER_DTS(buffer.get()) = std::max<int64_t>(time, 0);
  return SamplePtr(gst_sample_new(buffer.get(), gst_sample_get_caps(sample), nullptr, nullptr));
}

std::vector<SoundPacket> VideoReader::sound_before(GstClockTime time) {
  std::vector<SoundPacket> packets;
  const bool all = !GST_CLOCK_TIME_IS_VALID(time);
  for (size_t i = 0; i < tracks_.size(); ++i) {
    Track& track = tracks_[i];
    while (!track.ended) {
      if (track.held && GST_BUFFER_PTS(gst_sample_get_buffer(track.held.get())) >= time) break;
      if (track.held) packets.push_back({i, std::move(track.held)});
      const SamplePtr sample =
          all ? pull(track.sink) : SamplePtr(gst_app_sink_try_pull_sample(track.sink, 0));
      track.held = retimed(track, sample.get());
      if (sample) continue;
      track.ended = all || gst_app_sink_is_eos(track.sink);
      if (track.ended) packets.push_back({i});
      break;
    }
  }
  return packets;
}

GstClockTime VideoReader::duration() const {
  gint64 duration = 0;
  gst_element_query_duration(pipeline_.element("frames"), GST_FORMAT_TIME, &duration);
  return duration > 0 ? duration : source_.hidden_duration();
}

bool VideoReader::ends_early() const {
  // Others only estimate their duration. MP4's may be that of a data track, so a file's size is the better
  // test.
  static const std::set<std::string> exact = {"video/webm", "video/x-flv", "video/x-matroska",
                                              "video/x-ms-asf"};
  const GstClockTime stated = duration();
  const std::lock_guard lock(mutex_);
  return (exact.contains(media_type_) || (source_.is_pipe() && media_type_ == "video/quicktime")) &&
         reached_ + 2 * longest_frame_ + GST_SECOND / 4 < stated;
}

std::string VideoReader::fault() {
  read_bus();
  if (const std::lock_guard lock(mutex_); source_.is_incomplete(media_type_))
    return "the file is truncated or damaged";
  for (const std::string& cause : {error_, warning_, complaints_.first()}) {
    if (!cause.empty()) return "the file is damaged: " + cause;
  }
  return {};
}

std::optional<Error> VideoReader::damage() {
  for (GstAppSink* sink : unused_) {
    while (ends_early() && pull(sink)) continue;
  }
  std::string cause = fault();
  if (cause.empty() && ends_early())
    cause =
        fmt::format("the file is truncated or damaged: it should last {:.1f} s", gst::to_seconds(duration()));
  if (!cause.empty()) return Error(path_, fmt::format("{} (frames read: {})", cause, frames_));
  const std::lock_guard lock(mutex_);
  if (!stored_sound_ || !tracks_.empty() || undecodable_sound_.empty()) return std::nullopt;
  return Error(path_, "its sound cannot be decoded here: " + undecodable_sound_);
}

void VideoReader::throw_without_frames() {
  const std::string cause = fault();
  const std::lock_guard lock(mutex_);
  if (!source_.gif() && (media_type_.empty() || media_type_.starts_with("text/")))
    throw Error(path_, "not a video or a picture");
  if (media_type_ == "image/gif") throw Error(path_, "a GIF cannot be read from a pipe");
  if (!undecodable_video_.empty())
    throw Error(path_, "not a video that can be decoded here: " + undecodable_video_);
  if (all_exposed_ && !has_video_) throw NoVideoError(path_, "has no video");

  throw Error(path_, cause.empty() ? "has no video frames" : cause);
}

}  // namespace subcat::tool
