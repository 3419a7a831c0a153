#include "gst/hiding.h"

#include <algorithm>
#include <cmath>

namespace subcat::gst {

void hide(GstVideoFrame* frame, std::vector<Box> areas, RedactionMethod method) {
  areas = in_hiding_order(std::move(areas));
  const GstVideoInfo* info = &frame->info;
  for (int c = 0; c < std::min<int>(GST_VIDEO_INFO_N_COMPONENTS(info), GST_VIDEO_MAX_COMPONENTS); ++c) {
    uint8_t black = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235 ? 16 : 0;
    if (c > 0 && GST_VIDEO_INFO_IS_YUV(info)) black = 128;
    if (c == GST_VIDEO_COMP_A) black = 255;
    const Component component{GST_VIDEO_FRAME_COMP_DATA(frame, c),   GST_VIDEO_FRAME_COMP_WIDTH(frame, c),
                              GST_VIDEO_FRAME_COMP_HEIGHT(frame, c), GST_VIDEO_FRAME_COMP_PSTRIDE(frame, c),
                              GST_VIDEO_FRAME_COMP_STRIDE(frame, c), black};
    const float sx = std::ldexp(1.F, -static_cast<int>(GST_VIDEO_FORMAT_INFO_W_SUB(info->finfo, c)));
    const float sy = std::ldexp(1.F, -static_cast<int>(GST_VIDEO_FORMAT_INFO_H_SUB(info->finfo, c)));
    for (const Box& area : areas)
      redact(component, {area.x * sx, area.y * sy, area.width * sx, area.height * sy}, method);
  }
}

void clear_transparent(GstVideoFrame* frame, bool flatten) {
  if (!GST_VIDEO_INFO_HAS_ALPHA(&frame->info)) return;
  const int alpha_at = GST_VIDEO_FRAME_COMP_POFFSET(frame, GST_VIDEO_COMP_A);
  for (int y = 0; y < frame->info.height; ++y) {
    uint8_t* pixel = static_cast<uint8_t*>(frame->data[0]) + ptrdiff_t{y} * frame->info.stride[0];
    for (int x = 0; x < frame->info.width; ++x, pixel += 4) {
      const int alpha = pixel[alpha_at];
      if (alpha == 255 || (alpha > 0 && !flatten)) continue;
      for (int c = 0; c < 4; ++c) pixel[c] = pixel[c] * alpha / 255;
      pixel[alpha_at] = flatten ? 255 : 0;
    }
  }
}

}  // namespace subcat::gst
