#pragma once

#include <algorithm>

namespace subcat {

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

constexpr int cells_along(int pixels, int cell_size) {
  return std::max(1, (pixels + cell_size / 2) / cell_size);
}

}  // namespace subcat
