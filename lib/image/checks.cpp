#include "image/checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "subcat/error.h"

namespace subcat {

void require_pixels(int width, int height) {
  if (std::min(width, height) < 1)
    throw Error(fmt::format("a picture of {}x{} has no pixels", width, height));
}

void require_readable(const FrameView& frame) {
  require_pixels(frame.pixels.width, frame.pixels.height);
  const auto [step, red, green, blue] = frame.layout;
  if (step > 4 || std::min({red, green, blue}) < 0 || std::max({red, green, blue}) >= step)
    throw Error("a pixel must have 1 to 4 bytes, with its components among them");
  const auto& [u, v, chroma_step] = frame.chroma;
  if (!u.data && frame.matrix != ColorMatrix::kGbr) return;
  if (!u.data || !v.data || u.width != v.width || u.height != v.height || chroma_step < 1 || chroma_step > 4)
    throw Error("chroma must be two components of one size, with 1 to 4 bytes a sample");
  require_pixels(u.width, u.height);
  if (frame.matrix == ColorMatrix::kGbr &&
      (u.width != frame.pixels.width || u.height != frame.pixels.height || step != 1 || chroma_step != 1))
    throw Error("green, blue and red must be planes of one size");
}

}  // namespace subcat
