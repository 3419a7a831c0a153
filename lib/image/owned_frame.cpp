#include <algorithm>

#include "image/checks.h"
#include "image/color_scaler.h"
#include "subcat/image.h"

namespace subcat {

void OwnedFrame::assign(const FrameView& frame, bool color) {
  require_readable(frame);
  auto [full, chroma] = Components(frame);
  const bool is_rgb = full.count == 3;
  if (!color) chroma.count = 0;
  if (is_rgb && !color) {
    luma(frame, planes[0]);
  } else {
    if (is_rgb) std::rotate(full.views.begin(), full.views.begin() + 1, full.views.end());
    kernels::copy_planes(full, {}, planes.data());
    kernels::copy_planes(chroma, {}, &planes[1]);
  }
  if (!color || full.count + chroma.count == 1) {
    for (const int i : {1, 2}) planes[i].reshape(0, 0);
  }
  matrix = !is_rgb ? frame.matrix : color ? ColorMatrix::kGbr : ColorMatrix::kBt601;
  range = frame.range;
}

FrameView OwnedFrame::view() const {
  const Chroma chroma = planes[1].width() > 0 ? Chroma{planes[1].view(), planes[2].view()} : Chroma{};
  return {planes[0].view(), kGrey, chroma, matrix, range};
}

FrameView cropped(const FrameView& frame, Box& area) {
  require_readable(frame);
  const auto span = [](float from, float to, int size) {
    const int first = static_cast<int>(std::clamp(from, 0.F, static_cast<float>(size - 1))) & ~1;
    const int end = (static_cast<int>(std::ceil(std::clamp(to, 0.F, static_cast<float>(size)))) + 1) & ~1;
    return std::pair(first, std::clamp(end, first + 1, size) - first);
  };
  const auto [x, width] = span(area.x, area.right(), frame.pixels.width);
  const auto [y, height] = span(area.y, area.bottom(), frame.pixels.height);
  area = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(width),
          static_cast<float>(height)};
  FrameView part = frame;
  part.pixels = frame.pixels.crop(x * frame.layout.step, y, width, height);
  // The samples that cover some pixels along an axis.
  const auto covering = [](int first, int length, int pixels, int samples) {
    const int scale = samples == (pixels + 1) / 2 ? 2 * samples : pixels;
    const int start = first * samples / scale;
    return std::pair(start, ((first + length) * samples + scale - 1) / scale - start);
  };
  for (ImageView* plane : {&part.chroma.u, &part.chroma.v}) {
    if (!plane->data) continue;
    const auto [left, columns] = covering(x, width, frame.pixels.width, plane->width);
    const auto [top, rows] = covering(y, height, frame.pixels.height, plane->height);
    *plane = plane->crop(left * frame.chroma.step, top, columns, rows);
  }
  return part;
}

}  // namespace subcat
