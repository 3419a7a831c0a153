#include "video/writer.h"

#include <fmt/core.h>
#include <gst/base/base.h>
#include <gst/tag/tag.h>

#include <algorithm>
#include <cmath>

#include "console/interruption.h"
#include "picture/color_management.h"
#include "picture/image_file.h"
#include "subcat/error.h"

namespace subcat::tool {
namespace {

std::string sound_stream(size_t track) { return fmt::format("sound{}", track); }

bool is_quicktime(const Container& container) {
  return std::string_view(container.muxer.format).starts_with("video/quicktime");
}

bool is_matroska(const Container& container) {
  const std::string_view format = container.muxer.format;
  return format == "video/x-matroska" || format == "video/webm";
}

// MP4's time scale would follow the frame rate, and be too coarse for one that varies.
void set_time_scale(const Container& container, GstPad* video_pad) {
  if (is_quicktime(container)) g_object_set(video_pad, "trak-timescale", 90000, nullptr);
}

// encodebin lists the encoders that have a rank, as it is made. libav's for AAC has none, but the others are
// often missing, and the usual one loses the end of the sound.
std::string encoding_pipeline(int descriptor) {
  start_gstreamer();
  g_autoptr(GstElementFactory) aac = gst_element_factory_find("avenc_aac");
  if (aac) gst_plugin_feature_set_rank(GST_PLUGIN_FEATURE(aac), GST_RANK_PRIMARY + 1);
  return fmt::format("encodebin name=encoder ! fdsink fd={} sync=false async=false", descriptor);
}

CapsPtr encoded_frames(const Container& container, const GstVideoInfo& source) {
  const bool odd = source.width % 2 != 0 || source.height % 2 != 0;
  const bool full_chroma = odd && container.odd_size == Container::OddSize::kKeptByFullChroma;
  const int unit = container.odd_size == Container::OddSize::kRoundedUp ? 2 : 1;
  constexpr int kLeastSide = 16;  // That the encoders take.
  const auto side = [&](int length) { return std::max(GST_ROUND_UP_N(length, unit), kLeastSide); };
  GstVideoInfo info;
  gst_video_info_set_format(&info, full_chroma ? GST_VIDEO_FORMAT_Y444 : GST_VIDEO_FORMAT_I420,
                            side(source.width), side(source.height));
  if (container.colorimetry) {
    gst_video_colorimetry_from_string(&info.colorimetry, container.colorimetry);
  } else if (GST_VIDEO_INFO_IS_YUV(&source)) {
    info.colorimetry = source.colorimetry;
  }
  CapsPtr caps(gst_video_info_to_caps(&info));
  gst_structure_remove_fields(gst_caps_get_structure(caps.get(), 0), "framerate", "chroma-site", nullptr);
  return caps;
}

// videoconvert changes the range of YUV only on its way to or from RGB.
const char* passing_format(const Container& container, const GstVideoInfo& source) {
  GstVideoColorimetry wanted = source.colorimetry;
  if (container.colorimetry) gst_video_colorimetry_from_string(&wanted, container.colorimetry);
  const bool new_range = GST_VIDEO_INFO_IS_YUV(&source) && wanted.range != source.colorimetry.range;
  return new_range ? "video/x-raw,format=RGBx" : "video/x-raw";
}

// Null for another codec.
const GValue* vorbis_headers_in(const GstCaps* format) {
  return media_type_of(format) == "audio/x-vorbis"
             ? gst_structure_get_value(gst_caps_get_structure(format, 0), "streamheader")
             : nullptr;
}

// Vorbis keeps titles and pictures in the second of its three headers, which muxers copy from the caps.
CapsPtr without_comments(const GstCaps* format) {
  CapsPtr caps(gst_caps_copy(format));
  const GValue* headers = vorbis_headers_in(caps.get());
  if (!headers) return caps;
  g_autoptr(GstTagList) none = gst_tag_list_new_empty();
  const gst::BufferPtr comments(
      gst_tag_list_to_vorbiscomment_buffer(none, reinterpret_cast<const guint8*>("\003vorbis"), 7, nullptr));
  gst_value_set_buffer(const_cast<GValue*>(gst_value_array_get_value(headers, 1)), comments.get());
  return caps;
}

// Muxers take the stream's first three packets for those.
void push_vorbis_headers(GstAppSrc* source, const GstCaps* format) {
  const GValue* headers = vorbis_headers_in(format);
  for (guint i = 0; headers && i < gst_value_array_get_size(headers); ++i) {
    GstBuffer* header = gst_buffer_copy(gst_value_get_buffer(gst_value_array_get_value(headers, i)));
    GST_BUFFER_PTS(header) = 0;
    gst_app_src_push_buffer(source, header);
  }
}

}  // namespace

VideoWriter::VideoWriter(const Path& path, int descriptor, const VideoFrame& first, const Extras& extras)
    : path_(path), container_(container_for(path)), pipeline_(encoding_pipeline(descriptor), path) {
  choose_rate(first);
  const GstVideoInfo info = copy_of(first).info;
  const std::vector<CapsPtr>& sound_formats = extras.sound_formats;
  set_profile(info, sound_formats);
  GstElement* muxer = configure(container_.muxer);
  gst_tag_setter_add_tags(GST_TAG_SETTER(muxer), GST_TAG_MERGE_REPLACE, GST_TAG_ENCODER, extras.software,
                          nullptr);
  video_ = add_source("video",
                      fmt::format("videoconvert ! capsfilter caps=\"{}\"", passing_format(container_, info)));
  configure(container_.video);
  GstPad* video_pad = GST_PAD(muxer->sinkpads->data);
  set_time_scale(container_, video_pad);
  let_video_wait_for_sound(video_pad);
  for (size_t i = 0; i < sound_formats.size(); ++i) {
    // Without times in the file, a gap must be filled with silence.
    const bool fill = container_.fixed_rate && media_type_of(sound_formats[i].get()) == "audio/x-raw";
    sound_.push_back(add_source(sound_stream(i), fill ? "audioconvert ! audiorate" : "identity"));
    silent_[i] = GST_PAD(g_list_last(muxer->sinkpads)->data);
  }
  for (const Path& file : extras.further_tracks) add_track(file, muxer);
  pipeline_.play();
}

void VideoWriter::add_track(const Path& file, GstElement* muxer) {
  GstElement* bin = gst_parse_bin_from_description(
      fmt::format("filesrc location={} ! parsebin ! queue name=track", file.string()).c_str(), FALSE,
      nullptr);
  gst_bin_add(pipeline_.bin(), bin);
  g_autoptr(GstElement) track = gst_bin_get_by_name(GST_BIN(bin), "track");
  if (!gst_element_link_pads(track, "src", muxer, "video_%u"))
    throw Error(path_, "cannot hold a further video track");
  set_time_scale(container_, GST_PAD(g_list_last(muxer->sinkpads)->data));
}

// Where the rate is fixed and the video's is not, it must be high enough for each frame to have a place.
void VideoWriter::choose_rate(const VideoFrame& first) {
  rate_n_ = first.info.fps_n;
  rate_d_ = first.info.fps_d;
  const double first_rate = 1 / gst::to_seconds(first.duration);
  if (!container_.fixed_rate || std::abs(rate_n_ / (rate_d_ * first_rate) - 1) < 0.05) return;
  rate_n_ = static_cast<int>(std::clamp(std::ceil(first_rate), 60.0, 240.0));
  rate_d_ = 1;
}

void VideoWriter::set_profile(const GstVideoInfo& info, const std::vector<CapsPtr>& sound_formats) {
  g_autoptr(GstCaps) file_format = gst_caps_from_string(container_.muxer.format);
  g_autoptr(GstEncodingContainerProfile) profile =
      gst_encoding_container_profile_new(nullptr, nullptr, file_format, nullptr);
  gst_encoding_profile_set_preset_name(GST_ENCODING_PROFILE(profile), container_.muxer.element);
  const auto add = [&](void* stream, const std::string& name) {
    gst_encoding_profile_set_name(GST_ENCODING_PROFILE(stream), name.c_str());
    gst_encoding_container_profile_add_profile(profile, GST_ENCODING_PROFILE(stream));
  };

  g_autoptr(GstCaps) video_format = gst_caps_from_string(container_.video.format);
  GstEncodingVideoProfile* video =
      gst_encoding_video_profile_new(video_format, nullptr, encoded_frames(container_, info).get(), 0);
  gst_encoding_profile_set_preset_name(GST_ENCODING_PROFILE(video), container_.video.element);
  gst_encoding_video_profile_set_variableframerate(video, TRUE);
  add(video, "video");

  for (size_t i = 0; i < sound_formats.size(); ++i) {
    const bool decoded = media_type_of(sound_formats[i].get()) == "audio/x-raw";
    g_autoptr(GstCaps) format =
        decoded ? gst_caps_from_string(container_.encoded_sound) : gst_caps_copy(sound_formats[i].get());
    // With the codec alone fixed, encodebin's parser can change the framing to the container's.
    const auto names_codec = [](GQuark field, GValue*, void*) -> gboolean {
      return field == g_quark_from_static_string("mpegversion");
    };
    if (!decoded)
      gst_structure_filter_and_map_in_place(gst_caps_get_structure(format, 0), names_codec, nullptr);
    GstEncodingAudioProfile* sound = gst_encoding_audio_profile_new(format, nullptr, nullptr, 0);
    gst_encoding_profile_set_allow_dynamic_output(GST_ENCODING_PROFILE(sound), !decoded);
    add(sound, sound_stream(i));
  }
  g_object_set(pipeline_.element("encoder"), "profile", profile, nullptr);
}

GstAppSrc* VideoWriter::add_source(const std::string& stream, const std::string& filter) {
  g_autoptr(GstPad) pad = nullptr;
  g_signal_emit_by_name(pipeline_.element("encoder"), "request-profile-pad", stream.c_str(), &pad);
  if (!pad)
    throw Error(path_, "no GStreamer plugin here encodes its " + std::string(video_ ? "sound" : "video"));
  GstElement* bin = gst_parse_bin_from_description(
      fmt::format("appsrc name={}-source format=time ! {}", stream, filter).c_str(), TRUE, nullptr);
  gst_bin_add(pipeline_.bin(), bin);
  gst_pad_link(GST_PAD(bin->srcpads->data), pad);
  return GST_APP_SRC(pipeline_.element((stream + "-source").c_str()));
}

GstElement* VideoWriter::configure(const Encoding& encoding) {
  GstIterator* elements = gst_bin_iterate_all_by_element_factory_name(pipeline_.bin(), encoding.element);
  g_auto(GValue) found = G_VALUE_INIT;
  const bool any = gst_iterator_next(elements, &found) == GST_ITERATOR_OK;
  gst_iterator_free(elements);
  if (!any) throw Error(path_, fmt::format("needs GStreamer's {}, which is not installed", encoding.element));
  GObject* element = G_OBJECT(g_value_get_object(&found));
  for (const auto& [name, value] : encoding.properties) gst_util_set_object_arg(element, name, value);
  return GST_ELEMENT(element);
}

// A muxer takes no frame until it has the sound of that time or later, which may lie far on in the input.
// Encoded frames wait for it, so that reading goes on. Sound that leaves them waiting too long is taken to
// have ended.
void VideoWriter::let_video_wait_for_sound(GstPad* video_pad) {
  constexpr guint kMostBytes = 512 << 20;
  g_autoptr(GstPad) peer = gst_pad_get_peer(video_pad);
  g_autoptr(GstElement) queue = gst_pad_get_parent_element(peer);
  g_object_set(queue, "max-size-time", GstClockTime{0}, "max-size-buffers", 0, "max-size-bytes", kMostBytes,
               "silent", FALSE, nullptr);
  const auto on_overrun = +[](GstElement*, VideoWriter* self) {
    for (GstAppSrc* source : self->sound_) gst_app_src_end_of_stream(source);
  };
  g_signal_connect(queue, "overrun", G_CALLBACK(on_overrun), this);
}

VideoFrame VideoWriter::copy_of(const VideoFrame& frame) const {
  const train::ColorSpace color = color_space_of(frame.info);
  if (!train::differs_from_srgb(color) || (!container_.colorimetry && GST_VIDEO_INFO_IS_YUV(&frame.info)))
    return bare_copy(frame);
  const gst::MappedFrame mapped(frame.buffer.get(), frame.info, GST_MAP_READ);
  VideoFrame copy = frame_around(
      train::to_srgb(train::bgr_of(mapped.view(), {frame.info.width, frame.info.height}), color));
  copy.time = frame.time;
  copy.duration = frame.duration;
  return copy;
}

void VideoWriter::push(GstClockTime time, GstClockTime duration) {
  constexpr guint64 kMostQueued = 4;
  // A blocking push would hang for ever after an error downstream.
  while (gst_app_src_get_current_level_buffers(video_) >= kMostQueued) pipeline_.check(GST_MSECOND);
  GstVideoInfo info = held_->info;
  info.fps_n = rate_n_;
  info.fps_d = rate_d_;
  info.flags = GST_VIDEO_FLAG_NONE;
  info.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(&info);
  gst_app_src_set_caps(video_, caps);
  GstBuffer* buffer = gst_buffer_copy(held_->buffer.get());
  GST_BUFFER_PTS(buffer) = time;
  GST_BUFFER_DURATION(buffer) = duration;
  gst_app_src_push_buffer(video_, buffer);
  pipeline_.check();
}

void VideoWriter::push_held(GstClockTime end) {
  if (!container_.fixed_rate) return push(held_->time, end - held_->time);
  const auto start_of = [&](uint64_t slot) {
    return gst_util_uint64_scale(slot, GST_SECOND * rate_d_, rate_n_);
  };
  do {
    push(start_of(slots_), start_of(slots_ + 1) - start_of(slots_));
  } while (start_of(++slots_) + start_of(1) / 2 < end && !interrupted());
}

void VideoWriter::write(VideoFrame frame) {
  if (held_) push_held(frame.time);
  held_ = std::move(frame);
}

void VideoWriter::write(const std::vector<SoundPacket>& packets) {
  for (const auto& [track, sample] : packets) {
    GstAppSrc* source = sound_.at(track);
    GstBuffer* buffer = gst_sample_get_buffer(sample.get());
    const CapsPtr format = without_comments(gst_sample_get_caps(sample.get()));
    gst_app_src_set_caps(source, format.get());
    if (silent_.erase(track) > 0) push_vorbis_headers(source, format.get());
    if (gst_app_src_push_buffer(source, gst_buffer_ref(buffer)) == GST_FLOW_EOS)
      throw Error(path_, "the sound has too long a gap to be kept; give --no-audio");
  }
}

// Matroska's muxer leaves an empty track out, but as an aggregator it would wait for that track's format for
// ever. In other files the track needs some format, or they are unreadable.
void VideoWriter::end_sound(size_t track) {
  const auto silent = silent_.extract(track);
  if (silent && is_matroska(container_) && GST_IS_AGGREGATOR_PAD(silent.mapped()))
    gst_element_release_request_pad(GST_PAD_PARENT(silent.mapped()), silent.mapped());
  if (silent && !is_matroska(container_)) {
    g_autoptr(GstCaps) format = gst_caps_fixate(gst_pad_get_pad_template_caps(silent.mapped()));
    gst_caps_set_simple(format, "rate", G_TYPE_INT, 48000, nullptr);
    gst_pad_send_event(silent.mapped(), gst_event_new_stream_start("silence"));
    gst_pad_send_event(silent.mapped(), gst_event_new_caps(format));
  }
  gst_app_src_end_of_stream(sound_[track]);
}

void VideoWriter::finish() {
  for (size_t track = 0; track < sound_.size(); ++track) end_sound(track);
  if (held_) push_held(held_->time + held_->duration);
  gst_app_src_end_of_stream(video_);
  pipeline_.check(GST_CLOCK_TIME_NONE);
}

}  // namespace subcat::tool
