#pragma once

#include <vector>

#include "console/descriptor.h"
#include "subcat/scene_training.h"

namespace subcat::tool {

/// Frames spread evenly over videos, as pictures in files without names, which cannot outlive the process.
class Footage {
 public:
  /// The video's frames as backgrounds, valid while this object is. Throws Error, also for a damaged video.
  train::Dataset add(const Path& video, size_t most_frames = 400);
  /// For scene sets: a few dozen frames of each video.
  train::ClipReader clip_reader();
  /// Keeps a picture's bytes in the same way.
  Path keep(std::string_view bytes);

 private:
  std::vector<Descriptor> files_;
};

}  // namespace subcat::tool
