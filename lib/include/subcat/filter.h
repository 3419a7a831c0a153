#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "subcat/hog.h"

namespace subcat {

/// A linear template over a window of cells, laid out like the features.
struct Filter {
  int columns = 0;
  int rows = 0;
  float scale = 0;  ///< The real weight is `scale` times the stored one.
  std::vector<int8_t> weights;

  static Filter quantize(int columns, int rows, std::span<const float> weights);
  std::vector<float> dequantize() const;
  Filter mirrored() const;

  bool empty() const { return weights.empty(); }
  /// The score that one unit of an integer dot product with feature bytes stands for.
  float unit() const { return scale / kFeatureScale; }
  /// The score of the window whose top left cell is `corner`.
  float response(const FeatureMap& features, Cell corner) const;
  bool operator==(const Filter&) const = default;
};

/// Writes one row of cells, features or weights, as it would be for the mirrored picture.
template <typename T>
void mirror_cells(const T* cells, int columns, T* mirrored) {
  for (int x = columns - 1; x >= 0; --x, mirrored += kChannels) {
#pragma GCC unroll 32
    for (int c = 0; c < kChannels; ++c) mirrored[mirrored_channel(c)] = cells[x * kChannels + c];
  }
}

}  // namespace subcat
