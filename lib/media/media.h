// Video files are demuxed and decoded by FFmpeg's libraries, which tell what GStreamer's demuxers do not:
// every track of a file, and whether any of it was lost. They take a tenth of a second to load, so they are
// behind a library of their own that is opened on first use.
#pragma once

#include <gst/video/video.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gst/pointers.h"

namespace subcat::media {

/// An open file or pipe, or else a URL of HTTP or HTTPS.
struct Origin {
  int descriptor = -1;
  std::string url;
  std::string ca_file;            ///< The certificates to trust; empty for the system's.
  std::function<bool()> stopped;  ///< Asked while input is awaited.
};

/// Times are in nanoseconds from the start of the file.
struct Packet {
  std::optional<size_t> sound_track;  ///< Nothing for a frame of video.
  gst::SamplePtr sample;              ///< Its buffer has a duration, if that is known.
  std::optional<int64_t> time;
};

struct Contents {
  int video_tracks = 0;  ///< Cover pictures are none.
  GstVideoOrientationMethod orientation = GST_VIDEO_ORIENTATION_IDENTITY;
  std::vector<gst::CapsPtr> sound_formats;
  GstClockTime duration = 0;  ///< 0 if it is not known.
};

class File {
 public:
  virtual ~File() = default;

  virtual const Contents& contents() const = 0;
  /// The next raw frame, or piece of sound; nothing at the end.
  virtual std::optional<Packet> next() = 0;
  /// After the end: what was damaged or could not be read. Empty if all is whole.
  virtual std::string loss() const = 0;
};

enum class Resource { kStream, kVideo, kPicture, kUnreachable };

/// All but `probe` throw Error with the cause.
struct Library {
  /// Reads one track of video. Sound in one of `stored_sound`'s formats stays as it is, and other sound is
  /// decoded. Null drops it all.
  std::unique_ptr<File> (*open)(const Origin& origin, int video_track, const GstCaps* stored_sound);
  /// What a URL gives. One that the server refuses is a video, which then fails to open.
  Resource (*probe)(const Origin& origin);
  std::string (*download)(const Origin& origin, size_t most_bytes);
};

}  // namespace subcat::media
