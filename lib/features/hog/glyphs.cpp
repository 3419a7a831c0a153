#include "subcat/glyphs.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "image/checks.h"
#include "subcat/error.h"
#include "subcat/hog.h"

namespace subcat {
namespace {

void require_hog(int channels) {
  if (channels != kChannels) throw Error("only HOG can be drawn as glyphs");
}

template <typename T>
int strength(const T* cell, int orientation) {
  return cell[orientation] + cell[orientation + kOrientations] + cell[kUnsignedChannel + orientation];
}

// `cell_at` returns a cell's channels; a strength of `white` is drawn at full brightness.
template <typename CellAt>
Image draw(int columns, int rows, int size, int white, const CellAt& cell_at) {
  require_pixels(size, size);
  Image image(columns * size, rows * size);
  const float middle = static_cast<float>(size - 1) / 2;
  for (int orientation = 0; orientation < kOrientations; ++orientation) {
    const float angle = std::numbers::pi_v<float> * static_cast<float>(orientation) / kOrientations;
    std::vector<std::pair<int, int>> stroke;  // An edge runs across its gradient.
    for (int i = 1; i < size - 1; ++i) {
      const float along = static_cast<float>(i) - middle;
      stroke.emplace_back(std::lround(middle - along * std::sin(angle)),
                          std::lround(middle + along * std::cos(angle)));
    }
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < columns; ++x) {
        const int brightness = std::min(255 * strength(cell_at(x, y), orientation) / white, 255);
        for (const auto& [u, v] : stroke) {
          uint8_t& pixel = image.row(y * size + v)[x * size + u];
          pixel = static_cast<uint8_t>(std::max<int>(pixel, brightness));
        }
      }
    }
  }
  return image;
}

}  // namespace

Image draw_glyphs(const FeatureMap& features, int cell_pixels) {
  require_hog(features.channels());
  constexpr int kStrongEdge = 260;
  return draw(features.columns(), features.rows(), cell_pixels, kStrongEdge, [&](int x, int y) {
    return features.at({x, y});
  });
}

Image draw_glyphs(const Filter& filter, int cell_pixels) {
  if (!filter.empty()) require_hog(filter.channels());
  int strongest = 1;
  for (size_t cell = 0; cell < filter.weights.size(); cell += kChannels) {
    for (int o = 0; o < kOrientations; ++o)
      strongest = std::max(strongest, strength(&filter.weights[cell], o));
  }
  return draw(filter.columns, filter.rows, cell_pixels, strongest, [&](int x, int y) {
    return &filter.weights[static_cast<size_t>(y * filter.columns + x) * kChannels];
  });
}

}  // namespace subcat
