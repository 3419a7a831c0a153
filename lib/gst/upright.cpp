#include "gst/upright.h"

#include <algorithm>

namespace subcat::gst {
namespace {

Image turned(const ImageView& source, const Mapping& mapping) {
  const uint8_t* corner =
      source.row(mapping.flip_y ? source.height - 1 : 0) + (mapping.flip_x ? source.width - 1 : 0);
  ptrdiff_t across = mapping.flip_x ? -1 : 1;
  ptrdiff_t down = mapping.flip_y ? -source.stride : source.stride;
  if (mapping.transposed) std::swap(across, down);
  Image result = mapping.transposed ? Image(source.height, source.width) : Image(source.width, source.height);
  constexpr int kStrip = 64;  // Columns whose source rows stay in the cache.
  for (int left = 0; left < result.width(); left += kStrip) {
    const int right = std::min(left + kStrip, result.width());
    for (int y = 0; y < result.height(); ++y) {
      uint8_t* row = result.row(y);
      for (int x = left; x < right; ++x) row[x] = corner[y * down + x * across];
    }
  }
  return result;
}

}  // namespace

OwnedFrame upright_copy(const FrameView& frame, const Mapping& mapping, bool color) {
  OwnedFrame copy;
  copy.assign(frame, color);
  for (Image& plane : copy.planes) {
    if (plane.width() == 0) continue;
    // Subsampled chroma covers the picture whatever its size, so it need not be stretched.
    const bool full = plane.width() == frame.pixels.width && plane.height() == frame.pixels.height;
    if (mapping.transposed || mapping.flip_x || mapping.flip_y) plane = turned(plane.view(), mapping);
    if (full && (plane.width() != mapping.width || plane.height() != mapping.height))
      plane = resized(plane.view(), mapping.width, mapping.height);
  }
  return copy;
}

}  // namespace subcat::gst
