#pragma once

#include "subcat/image.h"

namespace subcat::kernels {

/// For packed pixels of 2 to 4 bytes, or planes of green, blue and red. `result` has the frame's size. Reads
/// nothing past a row's last pixel.
void extract_luma(const FrameView& frame, Image& result);

}  // namespace subcat::kernels
