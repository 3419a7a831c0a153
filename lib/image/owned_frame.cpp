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

}  // namespace subcat
