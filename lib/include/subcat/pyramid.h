#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "subcat/features.h"
#include "subcat/hog.h"

namespace subcat {

/// The features of one frame at every scale; HOG, unless another extractor is given. A cell of level n spans
/// cell_size * 2^(n / 5) pixels of the frame, and cell (x, y) of level n covers the four cells from (2x, 2y)
/// of level n - 5.
///
/// Each cell is computed once, on first demand. The const methods may be called from many threads.
class SUBCAT_API Pyramid {
 public:
  static constexpr int kFinestLevel = -12;
  static constexpr int kCoarsestLevel = ScaledFrame::kCoarsestLevel;

  Pyramid() = default;
  explicit Pyramid(SharedExtractor extractor) : extractor_(std::move(extractor)) {}
  explicit Pyramid(const FrameView& frame, SharedExtractor extractor = {}) : Pyramid(std::move(extractor)) {
    reset(frame);
  }

  /// Starts on another frame and keeps the memory. The pixels are borrowed until the next reset.
  /// Throws Error for an empty frame or one larger than kMaxFrameSide.
  void reset(const FrameView& frame);

  const SharedExtractor& extractor() const { return extractor_; }
  const FrameView& frame() const { return scaled_.frame(); }
  int width() const { return frame().pixels.width; }
  int height() const { return frame().pixels.height; }
  ImageView luma() const { return scaled_.luma(0); }
  /// All cells of a level, without computing them.
  CellArea extent(int index) const;
  const FeatureMap& level(int index) const { return level(index, extent(index)); }
  /// Only the cells in `area` may be read.
  const FeatureMap& level(int index, const CellArea& area) const;
  /// How many cells have been computed for this frame, over all levels.
  int64_t cells_computed() const { return cells_computed_; }

 private:
  struct Level {
    std::mutex filling;  // Guards the rest, but for reading finished tiles.
    std::atomic<bool> complete = false;
    std::vector<uint8_t> finished;  // By tile; empty until the level is first used.
    std::unique_ptr<FeatureExtractor::Scratch> scratch;
    std::unique_ptr<FeatureMap> features;
  };

  SharedExtractor extractor_;
  ScaledFrame scaled_;
  mutable std::array<Level, kCoarsestLevel - kFinestLevel + 1> levels_;
  mutable std::atomic<int64_t> cells_computed_ = 0;
};

}  // namespace subcat
