#pragma once

#include "subcat/cells.h"
#include "subcat/image.h"

namespace subcat::kernels {

/// Wider results are made in strips, whose tables fit on the stack.
inline constexpr int kResampleColumns = 4096;

/// Fills `result`, whose pixels are `step_x` and `step_y` source pixels apart. `step_x` is at most 2.
void resample_into(const ImageView& source, double step_x, double step_y, Image& result);

/// The same for some columns and rows only.
void resample_into(const ImageView& source, double step_x, double step_y, Range columns, Range rows,
                   Image& result);

}  // namespace subcat::kernels
