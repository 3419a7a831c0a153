#pragma once

#include "gst/canvas.h"
#include "subcat/record.h"

namespace subcat::gst {

/// Starts a drawing of the record's boxes, labels, tracks, counts and scene.
void annotate(Canvas& canvas, const Record& record);

}  // namespace subcat::gst
