#pragma once

#include "gst/canvas.h"
#include "subcat/record.h"

namespace subcat::gst {

/// Starts a drawing of the record's boxes, labels, tracks, counts and scene.
void annotate(Canvas& canvas, const Record& record);
/// The same for a frame that a player turns or stretches, so that the text reads well there.
void annotate(Canvas& canvas, Record record, const Mapping& picture);

}  // namespace subcat::gst
