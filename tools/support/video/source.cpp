#include "support/video/source.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <gst/app/app.h>

namespace subcat::tool {
namespace {

// Given the movie's duration, qtdemux drops any track that lasts under a fifth of it, and the end of sound
// that an edit has moved. So it reads a zero there.
void hide_duration(GstPad* source, const Mp4Movie& movie) {
  const auto on_buffer = [](GstPad*, GstPadProbeInfo* info, void* data) {
    const Mp4Movie& known = *static_cast<const Mp4Movie*>(data);
    GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
    const guint64 start = GST_BUFFER_OFFSET(buffer);
    if (known.duration_offset >= start &&
        known.duration_offset + known.duration_size <= start + gst_buffer_get_size(buffer)) {
      info->data = buffer = gst_buffer_make_writable(buffer);
      gst_buffer_memset(buffer, known.duration_offset - start, 0, known.duration_size);
    }
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(source, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, const_cast<Mp4Movie*>(&movie), nullptr);
}

// Without an edit list, reordered frames are shown late, and the last ones after the end that qtdemux states.
GstPadProbeReturn remove_segment_end(GstPad* /*pad*/, GstPadProbeInfo* info, void* /*data*/) {
  GstEvent* event = GST_PAD_PROBE_INFO_EVENT(info);
  if (GST_EVENT_TYPE(event) != GST_EVENT_SEGMENT) return GST_PAD_PROBE_OK;
  GstSegment segment;
  gst_event_copy_segment(event, &segment);
  segment.stop = GST_CLOCK_TIME_NONE;
  info->data = gst_event_new_segment(&segment);
  gst_event_unref(event);
  return GST_PAD_PROBE_OK;
}

// A pipe's "unknown" would take the place of the demuxer's answer.
void refuse_duration_queries(GstPad* source) {
  const auto on_query = [](GstPad*, GstPadProbeInfo* info, void*) {
    return GST_QUERY_TYPE(GST_PAD_PROBE_INFO_QUERY(info)) == GST_QUERY_DURATION ? GST_PAD_PROBE_DROP
                                                                                : GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(source, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM, on_query, nullptr, nullptr);
}

void feed_gif(GstAppSrc* source, const Gif& gif) {
  const bool steady = gif.steady && !gif.frames.empty();
  g_autoptr(GstCaps) caps =
      gst_caps_from_string(fmt::format("image/gst-libav-gif,parsed=true,framerate={}/{}", steady ? 1000 : 0,
                                       steady ? gif.frames[0].duration / GST_MSECOND : 1)
                               .c_str());
  g_object_set(source, "caps", caps, "format", GST_FORMAT_TIME, nullptr);
  for (const Gif::Frame& frame : gif.frames) {
    gst_app_src_push_buffer(
        source, gst_buffer_new_wrapped_full(GST_MEMORY_FLAG_READONLY, const_cast<char*>(frame.bytes.data()),
                                            frame.bytes.size(), 0, frame.bytes.size(), nullptr, nullptr));
  }
  gst_app_src_end_of_stream(source);
}

}  // namespace

VideoSource::VideoSource(const Path& path) : bytes_(path) {
  // A pipe is opened without waiting for its writer and then polled, so that Ctrl-C is heard meanwhile.
  Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file) throw Error(path, g_strerror(errno));
  if (fs::is_fifo(path)) {
    pipe_ = std::move(file);
    uri_ = fmt::format("fd://{}", pipe_.number());
  } else if (!fs::is_regular_file(path)) {
    throw Error(path, "not a file or a pipe");
  } else if (fs::is_empty(path)) {
    throw Error(path, "is empty");
  } else if (bytes_.view().starts_with("GIF8")) {
    gif_ = split_gif(bytes_.view());
    uri_ = "appsrc://";
  } else {
    movie_ = read_mp4_movie(bytes_.view());
    uri_ = uri_of(path);
  }
}

void VideoSource::set_up(GstElement* element) const {
  if (gif_) return feed_gif(GST_APP_SRC(element), *gif_);
  if (pipe_) return refuse_duration_queries(GST_BASE_SRC_PAD(element));
  if (movie_) hide_duration(GST_BASE_SRC_PAD(element), *movie_);
}

void VideoSource::set_up_video(GstPad* pad) const {
  if (movie_ && !movie_->video_is_edited)
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, remove_segment_end, nullptr, nullptr);
}

GstClockTime VideoSource::hidden_duration() const {
  constexpr double kLongest = 1e9;
  return movie_ ? static_cast<GstClockTime>(std::min(movie_->seconds, kLongest) * GST_SECOND) : 0;
}

bool VideoSource::is_incomplete(const std::string& media_type) const {
  return gif_ ? !gif_->whole : is_cut_short(bytes_.view(), media_type);
}

}  // namespace subcat::tool
