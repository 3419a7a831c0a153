// The seam between pixels and templates: what a kind of feature must say about itself, and do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "subcat/cells.h"
#include "subcat/scaled_frame.h"

namespace subcat {

/// Two products of a feature and a weight then fit in 16 bits, so that `vpmaddubsw` cannot saturate.
inline constexpr int kMaxFeature = 127;
/// Cells are whole multiples of this many bytes, which the kernels take at once.
inline constexpr int kChannelGroup = 32;

struct FeatureTraits {
  std::string kind;
  int cell_size = 0;  ///< In pixels of a level. Cell x is centred on pixel position (x + 0.5) * cell_size.
  int channels = 0;   ///< Bytes in a cell.
  int max_value = kMaxFeature;
  float scale = 1;  ///< A byte is the real value times this.
  int context = 0;  ///< A cell depends on pixels up to this many cells beyond it.
  /// The channel that each turns into when the picture is mirrored. Empty if the pixels must be mirrored.
  std::vector<int> mirrored_channels;
  std::vector<uint8_t> outside;  ///< The cell beyond the frame's edge. Empty for zeros.
  bool needs_color = false;
  int finest_level = 0;       ///< For roots. Fine templates and parts lie an octave below theirs.
  int level_step = 1;         ///< Only every so many levels are scanned, from the finest that is needed.
  bool whole_levels = false;  ///< Whether a level is computed at once, and not in tiles as they are needed.
  bool operator==(const FeatureTraits&) const = default;
};

/// A grid of cells, stored row by row, and surrounded by kPadding cells that are outside the frame.
class SUBCAT_API FeatureMap {
 public:
  static constexpr int kPadding = 16;

  /// For HOG.
  FeatureMap();
  explicit FeatureMap(const FeatureTraits& traits);

  /// Keeps the allocation. The cells inside are undefined afterwards.
  void reshape(int columns, int rows);
  int columns() const { return columns_; }
  int rows() const { return rows_; }
  int channels() const { return channels_; }
  float scale() const { return scale_; }
  ptrdiff_t stride() const { return stride_; }  ///< Bytes from one row of cells to the next.

  /// Each coordinate may lie up to kPadding outside the grid.
  const uint8_t* at(Cell cell) const {
    return reinterpret_cast<const uint8_t*>(lines_.data()) + offset(cell);
  }
  uint8_t* at(Cell cell) { return reinterpret_cast<uint8_t*>(lines_.data()) + offset(cell); }

 private:
  struct alignas(64) CacheLine {
    uint8_t bytes[64];
  };
  ptrdiff_t offset(Cell cell) const {
    return (cell.y + kPadding) * stride_ + static_cast<ptrdiff_t>(cell.x + kPadding) * channels_;
  }
  void mark_outside(uint8_t* cells, ptrdiff_t count) const;

  int channels_;
  float scale_;
  std::vector<uint8_t> outside_;
  int columns_ = 0;
  int rows_ = 0;
  int column_capacity_ = 0;
  int row_capacity_ = 0;
  ptrdiff_t stride_ = 0;
  std::vector<CacheLine> lines_;
};

/// Turns the pixels of a level into cells. It is immutable, and shared between models and threads.
class SUBCAT_API FeatureExtractor {
 public:
  /// Working memory. A pyramid keeps one for each level, from frame to frame, for one thread at a time.
  struct Scratch {
    virtual ~Scratch() = default;
  };

  /// Throws Error for traits that the scanner cannot work with.
  explicit FeatureExtractor(FeatureTraits traits);
  virtual ~FeatureExtractor();

  const FeatureTraits& traits() const { return traits_; }
  /// Whether both give the same cells.
  bool operator==(const FeatureExtractor& other) const;

  /// The cells that one side of a frame has at a level: by default, cells_along() its side_at_level().
  virtual int cells_at_level(int side, int level) const;
  virtual std::unique_ptr<Scratch> make_scratch() const = 0;
  /// Fills `area` of `features`, which has the level's shape. With `whole_levels`, the area is all of it, and
  /// the work may be shared out with oneTBB.
  virtual void compute(const ScaledFrame& frame, int level, const CellArea& area, Scratch& scratch,
                       FeatureMap& features) const = 0;

 private:
  /// `other` has equal traits, and so is of the same kind.
  virtual bool has_parameters_of(const FeatureExtractor& other) const = 0;

  FeatureTraits traits_;
};

/// See hog.h.
SUBCAT_API const std::shared_ptr<const FeatureExtractor>& hog_extractor();

/// A shared pointer that starts as HOG, and compares what it points to.
struct SharedExtractor : std::shared_ptr<const FeatureExtractor> {
  SharedExtractor() : shared_ptr(hog_extractor()) {}
  template <typename Extractor>
  SharedExtractor(std::shared_ptr<Extractor> extractor) : shared_ptr(std::move(extractor)) {}

  bool operator==(const SharedExtractor& other) const { return **this == *other; }
};

}  // namespace subcat
