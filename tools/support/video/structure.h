// What a file's bytes tell and its demuxer does not.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace subcat::tool {

/// Whether a file ends before its own structure does, which demuxers take for a normal end. False for formats
/// that do not tell.
bool is_cut_short(std::string_view bytes, const std::string& media_type);

/// In an MP4 file, the 32-bit durations of the sound tracks, and of a sole video track, that last less than a
/// fifth of the movie. qtdemux takes such a track for a preview, and drops it.
std::vector<size_t> offsets_of_short_durations(std::string_view bytes);

}  // namespace subcat::tool
