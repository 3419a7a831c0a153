#pragma once

#include "video/input.h"
#include "video/pipeline.h"

namespace subcat::tool {

/// Of the modes that a webcam offers, the one nearest to the wish. Null if none can be decoded.
CapsPtr choose_mode(const GstCaps* offered, const CameraMode& wish);

}  // namespace subcat::tool
