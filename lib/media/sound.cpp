#include "media/sound.h"

#include <gst/audio/audio.h>
#include <gst/pbutils/codec-utils.h>

#include <bit>
#include <map>
#include <utility>

#include "subcat/error.h"

namespace subcat::media {
namespace {

gst::BufferPtr buffer_of(std::span<const uint8_t> bytes) {
  return gst::BufferPtr(gst_buffer_new_memdup(bytes.data(), bytes.size()));
}

// A byte that counts the headers but one, their lengths in Xiph's lacing, then the three headers.
bool add_vorbis_headers(GstCaps* caps, std::span<const uint8_t> rest) {
  if (rest.empty() || rest[0] != 2) return false;
  std::array<size_t, 3> lengths{};
  size_t at = 1;
  for (size_t i = 0; i < 2 && at < rest.size(); i += rest[at++] < 255 ? 1 : 0) lengths.at(i) += rest[at];
  if (at + lengths[0] + lengths[1] >= rest.size()) return false;
  lengths[2] = rest.size() - at - lengths[0] - lengths[1];
  g_auto(GValue) headers = G_VALUE_INIT;
  gst_value_array_init(&headers, lengths.size());
  for (const size_t length : lengths) {
    gst::BufferPtr header = buffer_of(rest.subspan(std::exchange(at, at + length), length));
    GST_BUFFER_FLAG_SET(header.get(), GST_BUFFER_FLAG_HEADER);
    GValue value = G_VALUE_INIT;
    g_value_take_boxed(g_value_init(&value, GST_TYPE_BUFFER), header.release());
    gst_value_array_append_and_take_value(&headers, &value);
  }
  gst_caps_set_value(caps, "streamheader", &headers);
  return true;
}

// The two agree on the first nine speakers. GStreamer has one more before the two at the sides.
guint64 channel_mask_of(const AVChannelLayout& layout) {
  const uint64_t own = layout.order == AV_CHANNEL_ORDER_NATIVE ? layout.u.mask : 0;
  const guint64 mask = (own & 0x1FF) | (own & 0x600) << 1;
  return std::popcount(mask) == layout.nb_channels ? mask
                                                   : gst_audio_channel_get_fallback_mask(layout.nb_channels);
}

}  // namespace

gst::CapsPtr stored_format_of(const AVCodecParameters& track) {
  static const std::map<AVCodecID, const char*> formats = {
      {AV_CODEC_ID_AAC, "audio/mpeg,mpegversion=4,framed=true,stream-format=adts"},
      {AV_CODEC_ID_AC3, "audio/x-ac3,framed=true,alignment=frame"},
      {AV_CODEC_ID_DTS, "audio/x-dts,framed=true"},
      {AV_CODEC_ID_EAC3, "audio/x-eac3,framed=true,alignment=frame"},
      {AV_CODEC_ID_MP2, "audio/mpeg,mpegversion=1,layer=2,parsed=true"},
      {AV_CODEC_ID_MP3, "audio/mpeg,mpegversion=1,layer=3,parsed=true"},
      {AV_CODEC_ID_VORBIS, "audio/x-vorbis"}};
  const std::span<const uint8_t> header(track.extradata, track.extradata_size);
  if (track.codec_id == AV_CODEC_ID_OPUS && !header.empty())
    return gst::CapsPtr(gst_codec_utils_opus_create_caps_from_header(buffer_of(header).get(), nullptr));
  if (!formats.contains(track.codec_id)) return {};
  gst::CapsPtr caps(gst_caps_from_string(formats.at(track.codec_id)));
  gst_caps_set_simple(caps.get(), "rate", G_TYPE_INT, track.sample_rate, "channels", G_TYPE_INT,
                      track.ch_layout.nb_channels, nullptr);
  if (track.codec_id == AV_CODEC_ID_AAC && !header.empty())
    gst_caps_set_simple(caps.get(), "stream-format", G_TYPE_STRING, "raw", "codec_data", GST_TYPE_BUFFER,
                        buffer_of(header).get(), nullptr);
  if (track.codec_id == AV_CODEC_ID_VORBIS && !add_vorbis_headers(caps.get(), header)) return {};
  return caps;
}

gst::SamplePtr sample_of(std::span<const uint8_t> bytes, GstCaps* format) {
  return gst::SamplePtr(gst_sample_new(buffer_of(bytes).get(), format, nullptr, nullptr));
}

gst::SamplePtr sample_of(const AVFrame& frame) {
  static const std::map<AVSampleFormat, const char*> names = {{AV_SAMPLE_FMT_U8, "U8"},
                                                              {AV_SAMPLE_FMT_S16, GST_AUDIO_NE(S16)},
                                                              {AV_SAMPLE_FMT_S32, GST_AUDIO_NE(S32)},
                                                              {AV_SAMPLE_FMT_FLT, GST_AUDIO_NE(F32)},
                                                              {AV_SAMPLE_FMT_DBL, GST_AUDIO_NE(F64)}};
  const auto format = static_cast<AVSampleFormat>(frame.format);
  const auto name = names.find(av_get_packed_sample_fmt(format));
  if (name == names.end()) throw Error("its sound is of a kind that cannot be read; give --no-audio");
  const int channels = frame.ch_layout.nb_channels;
  const gst::CapsPtr caps(gst_caps_new_simple("audio/x-raw", "format", G_TYPE_STRING, name->second, "layout",
                                              G_TYPE_STRING, "interleaved", "rate", G_TYPE_INT,
                                              frame.sample_rate, "channels", G_TYPE_INT, channels, nullptr));
  if (channels > 1)
    gst_caps_set_simple(caps.get(), "channel-mask", GST_TYPE_BITMASK, channel_mask_of(frame.ch_layout),
                        nullptr);
  const size_t width = av_get_bytes_per_sample(format);
  const size_t samples = size_t{1} * channels * frame.nb_samples;
  if (av_sample_fmt_is_planar(format) == 0) return sample_of({frame.data[0], samples * width}, caps.get());
  std::vector<uint8_t> bytes(samples * width);
  for (size_t i = 0; i < samples; ++i)
    std::copy_n(frame.extended_data[i % channels] + i / channels * width, width, &bytes[i * width]);
  return sample_of(bytes, caps.get());
}

}  // namespace subcat::media
