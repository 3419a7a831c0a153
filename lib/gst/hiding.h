#pragma once

#include <gst/video/video.h>

#include <vector>

#include "subcat/redaction.h"

namespace subcat::gst {

/// Hides the areas in every component of a writable frame, in one of the formats of kVideoCaps.
void hide(GstVideoFrame* frame, std::vector<Box> areas, RedactionMethod method);

/// Blackens what is wholly transparent in a frame of kVideoCaps, so that nothing shows when its alpha channel
/// is dropped. With `flatten`, puts the whole frame on black.
void clear_transparent(GstVideoFrame* frame, bool flatten);

}  // namespace subcat::gst
