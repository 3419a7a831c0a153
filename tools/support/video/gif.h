// GStreamer's GIF demuxer gives every frame the same time and never ends, so the decoder is fed from here.
#pragma once

#include <gst/gst.h>

#include <string_view>
#include <vector>

namespace subcat::tool {

struct Gif {
  struct Frame {
    std::string_view bytes;  ///< With all that lies between it and the frame before.
    GstClockTime time = 0;
    GstClockTime duration = 0;
  };
  std::vector<Frame> frames;
  bool whole = false;
  bool steady = true;  ///< All frames last equally long.
};

Gif split_gif(std::string_view bytes);

}  // namespace subcat::tool
