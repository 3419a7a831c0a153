#include "video/reader.h"

#include <fcntl.h>
#include <fmt/core.h>

#include "console/interruption.h"
#include "video/media_library.h"

namespace subcat::tool {
namespace {

// A pipe is opened without waiting for its writer, so that Ctrl-C is heard meanwhile.
Descriptor open_for_reading(const Path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) throw Error(g_strerror(errno));
  if (fs::is_fifo(path)) return file;
  if (!fs::is_regular_file(path)) throw Error("not a file or a pipe");
  if (fs::is_empty(path)) throw Error("is empty");
  return file;
}

}  // namespace

VideoReader::VideoReader(const Input& input, int video_track, const GstCaps* stored_sound)
    : path_(input.path) {
  start_gstreamer();
  try {
    if (!input.address) descriptor_ = open_for_reading(input.file());
    file_ = media_library().open({descriptor_.number(), input.address ? input.address->uri() : "",
                                  input.ca_file, [this] { return closing_ || interrupted(); }},
                                 video_track, stored_sound);
  } catch (const Error& error) {
    if (interrupted()) return;
    throw Error(path_, error.what());
  }
  if (video_tracks() == 0) throw NoVideoError(path_, "has no video");
  sound_.resize(file_->contents().sound_formats.size());
  sound_timelines_.resize(sound_.size());

  pipeline_.emplace(
      fmt::format(
          "appsrc name=source format=time ! {} ! appsink name=frames sync=false async=false max-buffers=4",
          upright_frames()),
      path_);
  g_object_set(pipeline_->element("turn"), "video-direction", file_->contents().orientation, nullptr);
  const auto on_need = +[](GstAppSrc* source, guint, VideoReader* self) { self->feed(source); };
  g_signal_connect(pipeline_->element("source"), "need-data", G_CALLBACK(on_need), this);
  pipeline_->play();
}

VideoReader::~VideoReader() { closing_ = true; }

// Reads up to the next frame.
void VideoReader::feed(GstAppSrc* source) {
  try {
    while (auto packet = closing_ ? std::nullopt : file_->next()) {
      if (packet->sound_track) {
        queue_sound(std::move(*packet));
        continue;
      }
      std::unique_lock lock(mutex_);
      stamps_.push_back(packet->time);
      lock.unlock();
      gst_app_src_push_sample(source, packet->sample.get());
      return;
    }
  } catch (const std::exception& error) {
    const std::lock_guard lock(mutex_);
    error_ = error.what();
  }
  gst_app_src_end_of_stream(source);
}

void VideoReader::queue_sound(media::Packet packet) {
  GstBuffer* buffer = gst_sample_get_buffer(packet.sample.get());
  const auto duration =
      static_cast<int64_t>(GST_BUFFER_DURATION_IS_VALID(buffer) ? GST_BUFFER_DURATION(buffer) : 0);
  const int64_t time = sound_timelines_[*packet.sound_track].place(packet.time, duration);
  if (time + duration / 2 < 0) return;  // An edit has cut it away.
  GST_BUFFER_PTS(buffer) = GST_BUFFER_DTS(buffer) = std::max<int64_t>(time, 0);
  const std::lock_guard lock(mutex_);
  sound_[*packet.sound_track].push_back(std::move(packet.sample));
}

std::optional<VideoFrame> VideoReader::next_frame() {
  SamplePtr sample;
  for (bool ended = false; !sample && !ended;) {
    if (interrupted()) return std::nullopt;
    GstAppSink* sink = GST_APP_SINK(pipeline_->element("frames"));
    sample.reset(gst_app_sink_try_pull_sample(sink, 50 * GST_MSECOND));
    pipeline_->check();
    ended = gst_app_sink_is_eos(sink) != FALSE;
  }
  if (!sample && frames_ == 0 && !interrupted())
    throw Error(path_, loss().empty() ? "has no video frames" : loss());
  if (!sample) return std::nullopt;

  VideoFrame frame = frame_in(sample.get());
  const std::lock_guard lock(mutex_);
  const std::optional<int64_t> stamp = stamps_.at(0);
  stamps_.pop_front();
  const int64_t time = timeline_.place(stamp, static_cast<int64_t>(frame.duration));
  // A copy starts with its first frame, unless there are other tracks to stay in step with.
  if (frames_++ == 0) origin_ = sound_.empty() && video_tracks() == 1 ? time : std::min<int64_t>(time, 0);
  frame.time = time - origin_;
  if (stamp) frame.pts = gst::to_seconds(std::max<int64_t>(*stamp, 0));
  return frame;
}

std::vector<CapsPtr> VideoReader::sound_formats() const {
  std::vector<CapsPtr> formats;
  for (const CapsPtr& format : file_->contents().sound_formats)
    formats.emplace_back(gst_caps_ref(format.get()));
  return formats;
}

std::vector<SoundPacket> VideoReader::sound_before(GstClockTime time) {
  const std::lock_guard lock(mutex_);
  std::vector<SoundPacket> packets;
  for (size_t track = 0; track < sound_.size(); ++track) {
    for (auto& waiting = sound_[track];
         !waiting.empty() && GST_BUFFER_PTS(gst_sample_get_buffer(waiting.front().get())) < time;
         waiting.pop_front())
      packets.push_back({track, std::move(waiting.front())});
  }
  return packets;
}

std::string VideoReader::loss() const {
  const std::lock_guard lock(mutex_);
  return error_.empty() ? file_->loss() : error_;
}

std::optional<Error> VideoReader::damage() {
  const std::string cause = interrupted() ? "" : loss();
  if (cause.empty()) return std::nullopt;
  return Error(path_, fmt::format("{} (frames read: {})", cause, frames_));
}

}  // namespace subcat::tool
