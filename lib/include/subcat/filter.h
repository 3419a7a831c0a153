#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "subcat/features.h"

namespace subcat {

/// A linear template over a window of cells, laid out like the features.
struct SUBCAT_API Filter {
  int columns = 0;
  int rows = 0;
  float scale = 0;  ///< The real weight is `scale` times the stored one.
  std::vector<int8_t> weights;

  static Filter quantize(int columns, int rows, std::span<const float> weights);
  std::vector<float> dequantize() const;
  /// Throws Error unless the features are the filter's, and are mirrored by exchanging channels.
  Filter mirrored(const FeatureTraits& features = hog_extractor()->traits()) const;

  bool empty() const { return weights.empty(); }
  int channels() const { return empty() ? 0 : static_cast<int>(weights.size()) / (columns * rows); }
  /// The score that one unit of an integer dot product with the bytes of `features` stands for.
  float unit(const FeatureMap& features) const { return scale / features.scale(); }
  /// The score of the window whose top left cell is `corner`.
  float response(const FeatureMap& features, Cell corner) const;
  /// The features of that window, laid out like the weights.
  std::vector<uint8_t> cells_under(const FeatureMap& features, Cell corner) const;
  bool operator==(const Filter&) const = default;
};

/// Writes one row of cells, features or weights, as it would be for the mirrored picture.
template <typename T>
void mirror_cells(const T* cells, int columns, std::span<const int> mirrored_channels, T* mirrored) {
  const size_t channels = mirrored_channels.size();
  for (int x = columns - 1; x >= 0; --x, mirrored += channels) {
#pragma GCC unroll 8
    for (size_t c = 0; c < channels; ++c) mirrored[mirrored_channels[c]] = cells[x * channels + c];
  }
}

}  // namespace subcat
