#pragma once

#include "support/path.h"

namespace subcat::tool {

/// Frames spread evenly over videos, as pictures in a temporary folder that goes with this object.
class Footage {
 public:
  Footage() = default;
  ~Footage();
  Footage(const Footage&) = delete;
  Footage& operator=(const Footage&) = delete;

  /// Returns the folder of this video's frames.
  Path add(const Path& video);

 private:
  Path folder_;
  int videos_ = 0;
};

}  // namespace subcat::tool
