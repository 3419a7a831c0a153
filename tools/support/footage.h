#pragma once

#include <vector>

#include "support/descriptor.h"
#include "train/data/dataset.h"

namespace subcat::tool {

/// Frames spread evenly over videos, as pictures in files without names, which cannot outlive the process.
class Footage {
 public:
  /// The video's frames as backgrounds, valid while this object is. Throws Error, also for a damaged video.
  train::Dataset add(const Path& video);

 private:
  std::vector<Descriptor> files_;
};

}  // namespace subcat::tool
