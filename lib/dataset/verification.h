#pragma once

#include "subcat/dataset.h"

namespace subcat::train {

/// Boxes with a shorter side, in pixels, hold too little to learn or to find.
inline constexpr float kTinyBoxSide = 4;

/// Decodes every picture, settles its size and EXIF rotation, and repairs or drops bad boxes and pictures,
/// listing each in `problems`.
void verify(Dataset& dataset);

/// The part of verification that needs no file: `picture` has its true size.
void clean_boxes(Picture& picture, std::vector<Problem>& problems);

}  // namespace subcat::train
