#include "video/streams.h"

#include <fmt/core.h>

#include "gst/hiding.h"
#include "subcat/error.h"

namespace subcat::tool {

std::string upright_frames() {
  return fmt::format(
      "videoconvert name=video ! {} ! videoscale ! video/x-raw,pixel-aspect-ratio=1/1 ! videoflip name=turn "
      "video-direction=auto",
      gst::kVideoCaps);
}

VideoFrame frame_in(GstSample* sample) {
  constexpr int kUsualFrameRate = 25;  // What players assume for a stream that gives no times.
  VideoFrame frame{gst::BufferPtr(gst_buffer_ref(gst_sample_get_buffer(sample)))};
  GstVideoInfo& info = frame.info;
  if (!gst_video_info_from_caps(&info, gst_sample_get_caps(sample)))
    throw Error("its frames are of an unknown format");
  frame.duration = GST_BUFFER_DURATION(frame.buffer.get());
  if (frame.duration == 0 || !GST_CLOCK_TIME_IS_VALID(frame.duration)) {
    if (info.fps_n == 0) std::tie(info.fps_n, info.fps_d) = std::pair(kUsualFrameRate, 1);
    frame.duration = gst_util_uint64_scale_int(GST_SECOND, info.fps_d, info.fps_n);
  }
  if (!GST_VIDEO_INFO_HAS_ALPHA(&info)) return frame;
  VideoFrame flat = bare_copy(frame);
  gst::clear_transparent(gst::MappedFrame(flat.buffer.get(), info, GST_MAP_READWRITE).get(), true);
  return flat;
}

VideoFrame bare_copy(const VideoFrame& frame) {
  VideoFrame copy{gst::BufferPtr(gst_buffer_new_allocate(nullptr, frame.info.size, nullptr)), frame.info,
                  frame.time, frame.duration};
  gst_video_frame_copy(gst::MappedFrame(copy.buffer.get(), copy.info, GST_MAP_WRITE).get(),
                       gst::MappedFrame(frame.buffer.get(), frame.info, GST_MAP_READ).get());
  return copy;
}

train::ColorSpace color_space_of(const GstVideoInfo& info) {
  return {.primaries = static_cast<int>(gst_video_color_primaries_to_iso(info.colorimetry.primaries)),
          .transfer = static_cast<int>(gst_video_transfer_function_to_iso(info.colorimetry.transfer))};
}

VideoFrame frame_around(const cv::Mat& bgr) {
  start_gstreamer();
  VideoFrame frame;
  gst_video_info_set_format(&frame.info, GST_VIDEO_FORMAT_BGR, bgr.cols, bgr.rows);
  frame.info.stride[0] = static_cast<int>(bgr.step);
  frame.info.size = bgr.step * bgr.rows;
  frame.buffer.reset(gst_buffer_new_wrapped_full({}, bgr.data, frame.info.size, 0, frame.info.size,
                                                 new cv::Mat(bgr),
                                                 [](void* owner) { delete static_cast<cv::Mat*>(owner); }));
  gst_buffer_add_video_meta_full(frame.buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_BGR,
                                 bgr.cols, bgr.rows, 1, frame.info.offset, frame.info.stride);
  return frame;
}

}  // namespace subcat::tool
