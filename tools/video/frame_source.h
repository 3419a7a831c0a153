#pragma once

#include <vector>

#include "subcat/error.h"
#include "video/streams.h"

namespace subcat::tool {

/// A file or a camera.
class FrameSource {
 public:
  virtual ~FrameSource() = default;

  /// Nothing at the end, or once the user has interrupted.
  virtual std::optional<VideoFrame> next_frame() = 0;

  /// Known from the first frame on.
  virtual std::vector<CapsPtr> sound_formats() const { return {}; }
  /// What has arrived of the sound before `time`. After the last frame, all of it has.
  virtual std::vector<SoundPacket> sound_before(GstClockTime /*time*/) { return {}; }

  /// Of the whole video; 0 if it is not known.
  virtual GstClockTime duration() const { return 0; }
  /// After the end: what is wrong with the file, if it did not give all that it should hold.
  virtual std::optional<Error> damage() { return {}; }
};

}  // namespace subcat::tool
