#include "scene/pooled_maps.h"

#include <algorithm>
#include <cmath>

#include "kernels/convolve.h"

namespace subcat {
namespace {

constexpr int kPooledBands = 3;
constexpr int kStatistics = 3 + kPooledBands;
constexpr int kLengthStep = 32;  // As the classifier sums.

// In a backbone of bottlenecks: what each stride begins from, up to the widest map, which is its last.
std::vector<int> stage_ends(const net::Network& network) {
  const std::vector<net::Layer>& layers = network.layers();
  const auto widest =
      std::ranges::max_element(layers, {}, [](const net::Layer& layer) { return layer.shape.channels; });
  std::vector<int> chosen;
  for (const net::Layer& layer : std::span(layers.begin(), widest)) {
    if (layer.shape.stride == 2 && layer.shape.input > 0) chosen.push_back(layer.shape.input - 1);
  }
  chosen.push_back(static_cast<int>(widest - layers.begin()));
  return chosen;
}

// The layers that a layer of stride 2 or of size 1 reads have finished the work of their resolution.
std::vector<int> pooled_layers(const net::Network& network) {
  std::vector<int> chosen;
  if (network.template_size() == 1) return stage_ends(network);
  for (const net::Layer& layer : network.layers()) {
    if (layer.shape.input > 0 && (layer.shape.stride == 2 || layer.shape.size == 1))
      chosen.push_back(layer.shape.input - 1);
  }
  chosen.push_back(static_cast<int>(network.layers().size()) - 1);
  return chosen;
}

void pool(const net::Map& map, float* out) {
  const int channels = map.channels;
  std::vector<uint8_t> peaks(channels);
  std::vector<int> squares(channels), sums(static_cast<size_t>(kPooledBands) * channels);
  std::array<int, kPooledBands> cells{};
  for (int y = 0; y < map.rows; ++y) {
    const int band = (2 * y + 1) * kPooledBands / (2 * map.rows);
    cells.at(band) += map.columns;
    for (int x = 0; x < map.columns; ++x) {
      const uint8_t* cell = map.at(x, y);
      for (int c = 0; c < channels; ++c) {
        peaks[c] = std::max(peaks[c], cell[c]);
        squares[c] += cell[c] * cell[c];
        sums[band * channels + c] += cell[c];
      }
    }
  }
  const auto put = [&](double value) {
    *out++ = static_cast<float>(std::sqrt(value / kernels::kMostActivation));
  };
  const double count = map.columns * map.rows;
  for (int c = 0; c < channels; ++c) {
    double mean = 0;
    for (int band = 0; band < kPooledBands; ++band) {
      put(static_cast<double>(sums[band * channels + c]) / std::max(cells.at(band), 1));
      mean += sums[band * channels + c] / count;
    }
    put(mean);
    put(std::sqrt(std::max(squares[c] / count - mean * mean, 0.0)));
    put(peaks[c]);
  }
}

}  // namespace

int pooled_length(const net::Network& network) {
  int length = 0;
  for (const int layer : pooled_layers(network))
    length += kStatistics * network.layers()[layer].shape.channels;
  static_assert(kStatistics * kernels::kConvolutionBlock % kLengthStep == 0);
  return length;
}

void pool_maps(const net::Network& network, const RgbImage& picture, float* out) {
  std::vector<net::Map> maps;
  network.run(picture, maps);
  for (const int layer : pooled_layers(network)) {
    pool(maps[layer], out);
    out += kStatistics * maps[layer].channels;
  }
}

}  // namespace subcat
