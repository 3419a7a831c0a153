#pragma once

#include <map>
#include <mutex>
#include <utility>

#include "kernels/planes.h"
#include "subcat/image.h"

namespace subcat {

/// A frame's components where they lie: those that have its size, and the chroma.
struct Components {
  explicit Components(const FrameView& frame);

  kernels::Planes full;  ///< Red, green and blue, or luma.
  kernels::Planes chroma;
};

/// Gives one frame in RGB at any scale. Components are halved, then resampled, and only then converted.
class ColorScaler {
 public:
  /// Keeps the memory. The pixels are borrowed.
  void reset(const FrameView& frame);

  /// The pixels of the result are `step_x` and `step_y` pixels of the frame apart. Thread-safe.
  void scale(double step_x, double step_y, int width, int height, RgbImage& result);

 private:
  struct Halved {
    bool ready = false;
    std::array<Image, 3> planes;
  };
  using Halvings = std::map<std::pair<int, int>, Halved>;  // By how often each axis is halved.

  static kernels::Planes halved(const kernels::Planes& source, int across, int down, Halvings& halvings);
  void scale(const kernels::Planes& source, Halvings& halvings, double step_x, double step_y, Image* results);

  FrameView frame_;
  std::mutex mutex_;  // Guards the halvings until they are ready.
  Halvings full_;
  Halvings chroma_;
};

}  // namespace subcat
