#pragma once

#include "base/filter.h"
#include "meta/value_meta.h"
#include "subcat/hog_meta.h"

namespace subcat::gst {

struct PyramidTraits {
  using Value = decltype(HogMeta::value);
  static constexpr const char* kName = "SubcatHogMeta";
  static constexpr auto kTags = kGeometryTags;
  static bool rescale(Value& /*pyramid*/, const GstVideoInfo& /*from*/, const GstVideoInfo& /*to*/) {
    return false;
  }
};
using PyramidMeta = ValueMeta<PyramidTraits>;

/// The attached pyramid, unless it is of another size and so of other pixels, or lacks `color` that the frame
/// has.
inline std::shared_ptr<const Pyramid> pyramid_of(const Frame& frame, bool color) {
  auto pyramid = attached_pyramid(frame.buffer);
  if (!pyramid || pyramid->width() != frame.picture.width || pyramid->height() != frame.picture.height)
    return nullptr;
  const bool grey = pyramid->frame().layout.step == 1 && !pyramid->frame().chroma.u.data;
  return color && grey && !GST_VIDEO_INFO_IS_GRAY(&frame.info) ? nullptr : pyramid;
}

}  // namespace subcat::gst
