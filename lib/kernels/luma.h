#pragma once

#include "subcat/image.h"

namespace subcat::kernels {

/// For packed pixels of 2 to 4 bytes. `result` has the frame's size. Reads nothing past a row's last pixel.
void extract_luma(const FrameView& frame, Image& result);

}  // namespace subcat::kernels
