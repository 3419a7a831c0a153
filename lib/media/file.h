#pragma once

#include "media/media.h"

namespace subcat::media {

/// Library::open.
std::unique_ptr<File> open_file(const Origin& origin, int video_track, const GstCaps* stored_sound);

}  // namespace subcat::media
