#include "plain_network.h"

#include <opencv2/core.hpp>

namespace subcat::test {
namespace {

FloatMap folded(const RgbImage& picture) {
  FloatMap map{net::padded_cells(picture.width(), 2), net::padded_cells(picture.height(), 2),
               net::kFoldedChannels};
  map.values.resize(static_cast<size_t>(map.columns) * map.rows * map.channels);
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      for (int c = 0; c < 3; ++c) {
        map.values[(y / 2 * map.columns + x / 2) * map.channels + y % 2 * 8 + x % 2 * 4 + c] =
            static_cast<float>((picture.planes.at(c).view().row(y)[x] >> 1) - net::kGreyByte) *
            net::kPixelUnit;
      }
    }
  }
  return map;
}

FloatMap output_of(const train::FloatLayer& layer, const std::vector<FloatMap>& maps) {
  const auto [from, channels, size, stride, skip] = layer.shape;
  const FloatMap& input = maps[from];
  FloatMap output{input.columns / stride, input.rows / stride, channels};
  cv::Mat_<float> windows(output.columns * output.rows, layer.fan_in(), 0.F);
  for (int cell = 0; cell < windows.rows; ++cell) {
    for (int tap = 0; tap < size * size; ++tap) {
      const int x = cell % output.columns * stride + tap % size - size / 2;
      const int y = cell / output.columns * stride + tap / size - size / 2;
      if (x >= 0 && y >= 0 && x < input.columns && y < input.rows)
        std::copy_n(input.at(x, y), input.channels, &windows(cell, tap * input.channels));
    }
  }
  const cv::Mat_<float> sums = windows * cv::Mat(layer.weights).reshape(1, channels).t();
  for (int cell = 0; cell < windows.rows; ++cell) {
    const int shift = skip == from ? 0 : 1;
    for (int c = 0; c < channels; ++c) {
      float value = sums(cell, c) + layer.bias[c];
      if (skip != net::LayerShape::kNoSkip)
        value += maps[skip].at(cell % output.columns >> shift, cell / output.columns >> shift)[c];
      output.values.push_back(layer.head ? value : std::max(value, 0.F));
    }
  }
  return output;
}

}  // namespace

std::vector<FloatMap> plain_maps(const train::FloatNetwork& network, const RgbImage& picture) {
  std::vector<FloatMap> maps = {folded(picture)};
  for (const train::FloatLayer& layer : network) maps.push_back(output_of(layer, maps));
  return maps;
}

train::FloatNetwork small_network() {
  train::FloatNetwork network;
  train::Random random{1};
  for (const net::LayerShape& shape : std::vector<net::LayerShape>{{0, 16, 3, 2},
                                                                   {1, 16, 3, 2},
                                                                   {2, 32, 3, 2},
                                                                   {3, 16, 3, 2},
                                                                   {4, 32, 1, 1},
                                                                   {3, 32, 3, 1, 5},
                                                                   {6, 32, 3, 1, 6}}) {
    train::FloatLayer& layer = add_layer(network, shape);
    randomize(layer, 1, random);
    for (float& bias : layer.bias) bias = random.uniform(-0.1F, 0.2F);
  }
  return network;
}

}  // namespace subcat::test
