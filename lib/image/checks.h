#pragma once

#include "subcat/image.h"

namespace subcat {

/// Throws Error unless both sides are at least 1.
void require_pixels(int width, int height);

/// Throws Error unless the frame has pixels, and a layout and chroma that can be read.
void require_readable(const FrameView& frame);

}  // namespace subcat
