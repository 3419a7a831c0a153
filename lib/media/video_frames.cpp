#include "media/video_frames.h"

#include <map>

#include "subcat/error.h"

namespace subcat::media {
namespace {

GstVideoFormat gstreamer_format(int format) {
  static const std::map<int, GstVideoFormat> shared = {
      {AV_PIX_FMT_YUV420P, GST_VIDEO_FORMAT_I420},  {AV_PIX_FMT_YUVJ420P, GST_VIDEO_FORMAT_I420},
      {AV_PIX_FMT_YUV422P, GST_VIDEO_FORMAT_Y42B},  {AV_PIX_FMT_YUVJ422P, GST_VIDEO_FORMAT_Y42B},
      {AV_PIX_FMT_YUV444P, GST_VIDEO_FORMAT_Y444},  {AV_PIX_FMT_YUVJ444P, GST_VIDEO_FORMAT_Y444},
      {AV_PIX_FMT_YUVA420P, GST_VIDEO_FORMAT_A420}, {AV_PIX_FMT_GRAY8, GST_VIDEO_FORMAT_GRAY8},
      {AV_PIX_FMT_BGR24, GST_VIDEO_FORMAT_BGR},     {AV_PIX_FMT_BGRA, GST_VIDEO_FORMAT_BGRA}};
  const auto found = shared.find(format);
  return found == shared.end() ? GST_VIDEO_FORMAT_UNKNOWN : found->second;
}

// It keeps the colour model and the range, so the frame's colorimetry stays true.
AVPixelFormat nearest_shared_format(AVPixelFormat format) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  const bool alpha = (layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
  if ((layout.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0 || layout.nb_components == 2)
    return alpha ? AV_PIX_FMT_BGRA : AV_PIX_FMT_BGR24;
  if (layout.nb_components == 1) return AV_PIX_FMT_GRAY8;
  if (std::string_view(layout.name).starts_with("yuvj")) return AV_PIX_FMT_YUVJ420P;
  return alpha ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUV420P;
}

gst::BufferPtr wrap(const AVFrame& frame, GstVideoFormat format) {
  gst::BufferPtr buffer(gst_buffer_new());
  const GstVideoFormatInfo* layout = gst_video_format_get_info(format);
  std::array<gsize, GST_VIDEO_MAX_PLANES> offsets{};
  std::array<gint, GST_VIDEO_MAX_PLANES> strides{};
  for (guint plane = 0; plane < layout->n_planes; ++plane) {
    offsets.at(plane) = gst_buffer_get_size(buffer.get());
    strides.at(plane) = frame.linesize[plane];
    const gsize size =
        gsize{1} * strides.at(plane) * GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(layout, plane, frame.height);
    gst_buffer_append_memory(
        buffer.get(), gst_memory_new_wrapped(GST_MEMORY_FLAG_READONLY, frame.data[plane], size, 0, size,
                                             av_frame_clone(&frame),
                                             [](void* own) { Free()(static_cast<AVFrame*>(own)); }));
  }
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, format, frame.width, frame.height,
                                 layout->n_planes, offsets.data(), strides.data());
  return buffer;
}

}  // namespace

GstVideoOrientationMethod orientation_of(const AVStream& stream) {
  const int32_t* matrix = display_matrix_of(stream);
  if (!matrix) return GST_VIDEO_ORIENTATION_IDENTITY;
  // The stored pixel (x, y) is shown at (a x + c y, b x + d y).
  const auto [a, b, c, d] = std::array<int64_t, 4>{matrix[0], matrix[1], matrix[3], matrix[4]};
  if (std::abs(b) > std::abs(a)) {
    if (b > 0) return c < 0 ? GST_VIDEO_ORIENTATION_90R : GST_VIDEO_ORIENTATION_UL_LR;
    return c > 0 ? GST_VIDEO_ORIENTATION_90L : GST_VIDEO_ORIENTATION_UR_LL;
  }
  if (a < 0) return d < 0 ? GST_VIDEO_ORIENTATION_180 : GST_VIDEO_ORIENTATION_HORIZ;
  return d < 0 ? GST_VIDEO_ORIENTATION_VERT : GST_VIDEO_ORIENTATION_IDENTITY;
}

VideoFrames::VideoFrames(AVFormatContext& demuxer, AVStream& stream) : demuxer_(demuxer), stream_(stream) {}

Owned<AVFrame> VideoFrames::converted(const AVFrame& frame) {
  const auto from = static_cast<AVPixelFormat>(frame.format);
  const AVPixelFormat to = nearest_shared_format(from);
  scaler_.reset(sws_getCachedContext(scaler_.release(), frame.width, frame.height, from, frame.width,
                                     frame.height, to, SWS_BILINEAR, nullptr, nullptr, nullptr));
  Owned<AVFrame> result(av_frame_alloc());
  if (!scaler_ || sws_scale_frame(scaler_.get(), result.get(), &frame) < 0)
    throw Error(std::string("its pixels, of the format ") + av_get_pix_fmt_name(from) + ", cannot be read");
  av_frame_copy_props(result.get(), &frame);
  return result;
}

gst::CapsPtr VideoFrames::caps_of(AVFrame& frame, GstVideoFormat format) const {
  constexpr double kHighestRate = 240;  // Above this, the rate is that of the file's clock.
  GstVideoInfo info;
  if (!gst_video_info_set_format(&info, format, frame.width, frame.height))
    throw Error("its frames are too large");
  if (const AVRational aspect = av_guess_sample_aspect_ratio(&demuxer_, &stream_, &frame); aspect.num > 0)
    std::tie(info.par_n, info.par_d) = std::pair(aspect.num, aspect.den);
  if (const AVRational rate = av_guess_frame_rate(&demuxer_, &stream_, &frame);
      rate.num > 0 && av_q2d(rate) <= kHighestRate)
    std::tie(info.fps_n, info.fps_d) = std::pair(rate.num, rate.den);
  // What the file does not state keeps GStreamer's default for this size, as in a pipeline.
  const auto take = [](auto& field, auto stated) { field = stated != 0 ? stated : field; };
  take(info.colorimetry.primaries, gst_video_color_primaries_from_iso(frame.color_primaries));
  take(info.colorimetry.transfer, gst_video_transfer_function_from_iso(frame.color_trc));
  if (GST_VIDEO_INFO_IS_YUV(&info)) {
    if (frame.colorspace != AVCOL_SPC_RGB)
      take(info.colorimetry.matrix, gst_video_color_matrix_from_iso(frame.colorspace));
    if (frame.color_range == AVCOL_RANGE_JPEG) info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  }
  return gst::CapsPtr(gst_video_info_to_caps(&info));
}

gst::SamplePtr VideoFrames::sample_of(AVFrame& frame) {
  const bool shared = gstreamer_format(frame.format) != GST_VIDEO_FORMAT_UNKNOWN && frame.linesize[0] > 0;
  const Owned<AVFrame> copy = shared ? nullptr : converted(frame);
  AVFrame& usual = shared ? frame : *copy;
  const GstVideoFormat format = gstreamer_format(usual.format);
  return gst::SamplePtr(
      gst_sample_new(wrap(usual, format).get(), caps_of(usual, format).get(), nullptr, nullptr));
}

}  // namespace subcat::media
