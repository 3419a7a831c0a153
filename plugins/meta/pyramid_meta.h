#pragma once

#include "base/element.h"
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

/// The attached pyramid, unless it is of another size and so of other pixels.
inline std::shared_ptr<const Pyramid> pyramid_of(const Frame& frame) {
  auto pyramid = attached_pyramid(frame.buffer);
  return pyramid && pyramid->width() == frame.info.width && pyramid->height() == frame.info.height ? pyramid
                                                                                                   : nullptr;
}

}  // namespace subcat::gst
