#pragma once

#include <gst/video/video.h>

#include <vector>

#include "subcat/redaction.h"

namespace subcat::gst {

/// Hides the areas in every component of a writable frame, in one of the formats of kVideoCaps.
void hide(GstVideoFrame* frame, std::vector<Box> areas, RedactionMethod method);

}  // namespace subcat::gst
