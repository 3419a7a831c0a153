// The scan that all instruction sets share. Each includes it after its SUBCAT_BEGIN, and gives it a `Set`
// with:
//
//   Vector  32-bit words, one for each window
//   kRows   how many rows of windows fit in the registers
//   add     takes the four products in each word into a partial sum
//   widen   makes a partial sum a 32-bit one
//   above   a bit for each word that exceeds a threshold
#pragma once

#include "kernels/sketch_sets.h"

namespace subcat::kernels {

// Walks down one column of the sketch with kRows rows of cells in registers, so each step loads only one
// more.
template <typename Set, typename Vector, int Rows>
[[gnu::always_inline]] inline void add_column(const uint32_t* cells, ptrdiff_t row_step,
                                              const int8_t* weights, const Filter& shape,
                                              Vector (&totals)[Rows]) {
  Vector sums[Rows] = {};
  Vector rows[Rows];
  for (int r = 1; r < Rows; ++r, cells += row_step) std::memcpy(&rows[r], cells, sizeof(Vector));
  for (int y = 0; y < shape.rows; ++y, cells += row_step, weights += shape.columns * kSketchChannels) {
    for (int r = 1; r < Rows; ++r) rows[r - 1] = rows[r];
    std::memcpy(&rows[Rows - 1], cells, sizeof(Vector));
    int32_t word = 0;
    std::memcpy(&word, weights, sizeof(word));
    for (int r = 0; r < Rows; ++r) sums[r] = Set::add(sums[r], rows[r], Vector{} + word);
  }
  for (int r = 0; r < Rows; ++r) totals[r] += Set::widen(sums[r]);
}

template <typename Set>
void scan_block(const Subcategory& subcategory, const SketchMap& map, Cell corner, const CellArea& corners,
                std::vector<Cell>& hits) {
  typename Set::Vector totals[Set::kRows] = {};
  for (int x = 0; x < subcategory.root.columns; ++x) {
    for (int plane = 0; plane < SketchMap::kPlanes; ++plane) {
      add_column<Set>(&map.words[map.index({corner.x + x, corner.y}, plane)], SketchMap::kPlanes * map.pitch,
                      &subcategory.sketch.weights[x * kSketchChannels + 4 * plane], subcategory.root, totals);
    }
  }
  unsigned masks[Set::kRows];
  for (int r = 0; r < Set::kRows; ++r) masks[r] = Set::above(totals[r], subcategory.sketch.threshold);
  for (int r = 0; r < Set::kRows; ++r) {
    for (unsigned bits = masks[r]; bits != 0; bits &= bits - 1) {
      const Cell hit{corner.x + __builtin_ctz(bits), corner.y + r};
      if (corners.contains(hit)) hits.push_back(hit);
    }
  }
}

template <typename Set>
void scan_sketch(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
                 std::vector<Cell>& hits) {
  constexpr int kLanes = sizeof(typename Set::Vector) / 4;  // Of 32 bits.
  for (int y = corners.y.first; y <= corners.y.last; y += Set::kRows) {
    for (int x = corners.x.first; x <= corners.x.last; x += kLanes)
      scan_block<Set>(subcategory, map, {x, y}, corners, hits);
  }
}

}  // namespace subcat::kernels
