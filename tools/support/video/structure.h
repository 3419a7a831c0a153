// What a file's bytes tell and its demuxer does not.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace subcat::tool {

/// Whether a file ends before its own structure does, which demuxers take for a normal end. False for formats
/// that do not tell.
bool is_cut_short(std::string_view bytes, const std::string& media_type);

struct Mp4Movie {
  size_t duration_offset = 0;  ///< Where the file states its length,
  size_t duration_size = 0;    ///< in so many bytes.
  double seconds = 0;
  bool video_is_edited = false;  ///< An edit list says which of its frames are shown.
};

/// Nothing unless it is an MP4 or QuickTime file with one video track.
std::optional<Mp4Movie> read_mp4_movie(std::string_view bytes);

}  // namespace subcat::tool
