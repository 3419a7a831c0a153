#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <memory>
#include <string>

namespace subcat::media {

struct Free {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFormatContext* format) const { avformat_close_input(&format); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
};
template <typename T>
using Owned = std::unique_ptr<T, Free>;

inline std::string describe(int error) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(error, text.data(), text.size());
  return text.data();
}

inline int64_t nanoseconds(int64_t ticks, const AVStream& stream) {
  return av_rescale_q(ticks, stream.time_base, {1, 1'000'000'000});
}

// What differs between FFmpeg 5 and 7.
#if LIBAVFORMAT_VERSION_MAJOR >= 61
inline int64_t duration_of(const AVFrame& frame) { return frame.duration; }
inline const int32_t* display_matrix_of(const AVStream& stream) {
  const AVPacketSideData* data = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  return data ? reinterpret_cast<const int32_t*>(data->data) : nullptr;
}
#else
inline int64_t duration_of(const AVFrame& frame) { return frame.pkt_duration; }
inline const int32_t* display_matrix_of(const AVStream& stream) {
  return reinterpret_cast<const int32_t*>(
      av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr));
}
#endif

}  // namespace subcat::media
