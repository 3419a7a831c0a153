#include "gst/video_frame.h"

#include <fmt/core.h>

#include "subcat/error.h"

namespace subcat::gst {

MappedFrame::MappedFrame(GstBuffer* buffer, const GstVideoInfo& info, GstMapFlags flags) {
  const bool large_enough = gst_buffer_get_video_meta(buffer) || gst_buffer_get_size(buffer) >= info.size;
  if (!large_enough ||
      !gst_video_frame_map(&frame_, &info, buffer,
                           static_cast<GstMapFlags>(flags | +GST_VIDEO_FRAME_MAP_FLAG_NO_REF))) {
    throw Error(fmt::format("a buffer of {} bytes cannot be mapped as a {}x{} {} frame",
                            gst_buffer_get_size(buffer), info.width, info.height,
                            GST_VIDEO_INFO_NAME(&info)));
  }
  // A video meta may describe a larger picture than the caps do.
  frame_.info.width = std::min(frame_.info.width, info.width);
  frame_.info.height = std::min(frame_.info.height, info.height);
}

FrameView MappedFrame::view() const {
  const auto offset = [&](int component) {
    return static_cast<int>(
        GST_VIDEO_FRAME_COMP_POFFSET(&frame_, GST_VIDEO_INFO_IS_RGB(&frame_.info) ? component : 0));
  };
  FrameView view{{static_cast<const uint8_t*>(frame_.data[0]), frame_.info.width, frame_.info.height,
                  frame_.info.stride[0]},
                 {GST_VIDEO_FRAME_COMP_PSTRIDE(&frame_, 0), offset(GST_VIDEO_COMP_R),
                  offset(GST_VIDEO_COMP_G), offset(GST_VIDEO_COMP_B)}};
  const GstVideoColorimetry& color = frame_.info.colorimetry;
  if (color.range == GST_VIDEO_COLOR_RANGE_16_235) view.range = ColorRange::kLimited;
  if (!GST_VIDEO_INFO_IS_YUV(&frame_.info)) return view;
  const auto component = [&](int c) {
    return ImageView{GST_VIDEO_FRAME_COMP_DATA(&frame_, c), GST_VIDEO_FRAME_COMP_WIDTH(&frame_, c),
                     GST_VIDEO_FRAME_COMP_HEIGHT(&frame_, c), GST_VIDEO_FRAME_COMP_STRIDE(&frame_, c)};
  };
  view.chroma = {component(GST_VIDEO_COMP_U), component(GST_VIDEO_COMP_V),
                 GST_VIDEO_FRAME_COMP_PSTRIDE(&frame_, GST_VIDEO_COMP_U)};
  if (color.matrix == GST_VIDEO_COLOR_MATRIX_BT709 || color.matrix == GST_VIDEO_COLOR_MATRIX_SMPTE240M)
    view.matrix = ColorMatrix::kBt709;
  if (color.matrix == GST_VIDEO_COLOR_MATRIX_BT2020) view.matrix = ColorMatrix::kBt2020;
  return view;
}

}  // namespace subcat::gst
