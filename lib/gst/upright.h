#pragma once

#include "gst/mapping.h"
#include "subcat/image.h"

namespace subcat::gst {

/// A copy of the picture that fills `frame` as `mapping` says.
OwnedFrame upright_copy(const FrameView& frame, const Mapping& mapping, bool color);

}  // namespace subcat::gst
