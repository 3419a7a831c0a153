#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "subcat/image.h"

/// Felzenszwalb's HOG, in bytes.
///
/// A cell is 32 consecutive bytes, and cells are stored row by row. Cell (x, y) is centred on pixel position
/// (x + 0.5, y + 0.5) * cell_size, and pixels vote bilinearly into the four nearest cells.
///
///   0..17   signed orientations: channel k is a gradient at 20k degrees from +x towards +y (down)
///   18..26  unsigned orientations
///   27..30  energy under the block up-left, up-right, down-left and down-right of the cell
///   31      set outside the frame, where all other channels are 0
///
/// A byte is min(round(value * kFeatureScale), kMaxFeature).
namespace subcat {

inline constexpr int kChannels = 32;
inline constexpr int kOrientations = 9;
inline constexpr int kUnsignedChannel = 18;
inline constexpr int kEnergyChannel = 27;
inline constexpr int kOutsideChannel = 31;
inline constexpr float kFeatureScale = 256;
/// Two products of a feature and a weight then fit in 16 bits, so that `vpmaddubsw` cannot saturate.
inline constexpr int kMaxFeature = 127;

/// The channel that `channel` turns into when the picture is mirrored left to right.
constexpr int mirrored_channel(int channel) {
  if (channel < kUnsignedChannel) return (3 * kOrientations - channel) % (2 * kOrientations);
  if (channel < kEnergyChannel) return kUnsignedChannel + (kEnergyChannel - channel) % kOrientations;
  if (channel < kOutsideChannel) return kEnergyChannel + ((channel - kEnergyChannel) ^ 1);
  return channel;
}

/// A position or an offset in cells.
struct Cell {
  int x = 0;
  int y = 0;
  bool operator==(const Cell&) const = default;
};

/// Both ends are included.
struct Range {
  int first = 0;
  int last = -1;

  int size() const { return last - first + 1; }
  bool contains(int value) const { return value >= first && value <= last; }
  Range operator&(Range other) const { return {std::max(first, other.first), std::min(last, other.last)}; }
  /// The smallest range that holds both.
  Range operator|(Range other) const {
    if (size() <= 0 || other.size() <= 0) return size() > 0 ? *this : other.size() > 0 ? other : Range{};
    return {std::min(first, other.first), std::max(last, other.last)};
  }
  Range grown(int margin) const { return {first - margin, last + margin}; }
};

/// A rectangle of cells.
struct CellArea {
  Range x;
  Range y;

  static CellArea at(Cell corner, int columns, int rows) {
    return {{corner.x, corner.x + columns - 1}, {corner.y, corner.y + rows - 1}};
  }
  bool empty() const { return x.size() <= 0 || y.size() <= 0; }
  bool contains(Cell cell) const { return x.contains(cell.x) && y.contains(cell.y); }
  CellArea operator&(const CellArea& other) const { return {x & other.x, y & other.y}; }
  CellArea grown(int margin) const { return {x.grown(margin), y.grown(margin)}; }
};

/// A grid of cells, surrounded by kPadding cells that are marked as outside.
class FeatureMap {
 public:
  static constexpr int kPadding = 16;

  /// Keeps the allocation. The cells inside are undefined afterwards.
  void reshape(int columns, int rows);
  int columns() const { return columns_; }
  int rows() const { return rows_; }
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
    return (cell.y + kPadding) * stride_ + static_cast<ptrdiff_t>(cell.x + kPadding) * kChannels;
  }

  int columns_ = 0;
  int rows_ = 0;
  int column_capacity_ = 0;
  int row_capacity_ = 0;
  ptrdiff_t stride_ = 0;
  std::vector<CacheLine> lines_;
};

constexpr int cells_along(int pixels, int cell_size) {
  return std::max(1, (pixels + cell_size / 2) / cell_size);
}

/// `cell_size` is 4 or 8 pixels. Each side of the result has cells_along() cells.
/// Every CPU gives the same bytes.
void compute_hog(const ImageView& image, int cell_size, FeatureMap& features);

}  // namespace subcat
