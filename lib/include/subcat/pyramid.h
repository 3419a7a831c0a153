#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <vector>

#include "subcat/hog.h"
#include "subcat/image.h"

namespace subcat {

inline constexpr int kLevelsPerOctave = 5;

/// The HOG features of one frame at every scale. A cell of level n spans 8 * 2^(n / 5) pixels of the frame,
/// and cell (x, y) of level n covers the four cells from (2x, 2y) of level n - 5.
///
/// Each cell is computed once, on first demand. The const methods may be called from many threads.
class Pyramid {
 public:
  static constexpr int kFinestLevel = -12;
  static constexpr int kCoarsestLevel = 50;

  Pyramid() = default;
  explicit Pyramid(const FrameView& frame) { reset(frame); }

  /// Starts on another frame and keeps the memory. The pixels are borrowed until the next reset.
  /// Throws Error for an empty frame or one larger than kMaxFrameSide.
  void reset(const FrameView& frame);

  int width() const { return frame_.pixels.width; }
  int height() const { return frame_.pixels.height; }
  ImageView luma() const { return scaled(0); }
  /// All cells of a level, without computing them.
  CellArea extent(int index) const;
  const FeatureMap& level(int index) const { return level(index, extent(index)); }
  /// Only the cells in `area` may be read.
  const FeatureMap& level(int index, const CellArea& area) const;
  /// How many cells have been computed for this frame, over all levels.
  int64_t cells_computed() const { return cells_computed_; }

 private:
  struct Scaled {
    std::mutex filling;  // Guards the rest until `ready`.
    bool ready = false;
    Image storage;
    ImageView view;
  };
  struct Level {
    std::mutex filling;  // Guards the rest, but for reading finished tiles.
    std::atomic<bool> complete = false;
    std::vector<uint8_t> finished;  // By tile; empty until the level is first used.
    Image enlarged;                 // Enlarged pixels are made tile by tile too.
    FeatureMap features;
  };

  /// The luma, scaled by 2^(-step / 5), for a step of 0 or more.
  ImageView scaled(int step) const;
  void compute(int index, const CellArea& area) const;

  FrameView frame_;
  mutable std::array<Scaled, kCoarsestLevel + 1> images_;
  mutable std::array<Level, kCoarsestLevel - kFinestLevel + 1> levels_;
  mutable std::atomic<int64_t> cells_computed_ = 0;
};

}  // namespace subcat
