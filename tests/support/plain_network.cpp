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

FloatMap output_of(const train::FloatLayer& layer, int from, const std::vector<FloatMap>& maps) {
  const auto [unused, channels, size, stride, skip, depthwise, linear, is_output] = layer.shape;
  const FloatMap& input = maps[from];
  FloatMap output{input.columns / stride, input.rows / stride, channels};
  cv::Mat_<float> windows(output.columns * output.rows, size * size * input.channels, 0.F);
  for (int cell = 0; cell < windows.rows; ++cell) {
    for (int tap = 0; tap < size * size; ++tap) {
      const int x = cell % output.columns * stride + tap % size - size / 2;
      const int y = cell / output.columns * stride + tap / size - size / 2;
      if (x >= 0 && y >= 0 && x < input.columns && y < input.rows)
        std::copy_n(input.at(x, y), input.channels, &windows(cell, tap * input.channels));
    }
  }
  // A depthwise layer is a dense one whose other weights are 0.
  cv::Mat_<float> weights(channels, windows.cols, 0.F);
  for (int c = 0; c < channels; ++c) {
    for (int i = 0; i < layer.fan_in(); ++i) weights(c, depthwise ? i * channels + c : i) = layer.row(c)[i];
  }
  const cv::Mat_<float> sums = windows * weights.t();
  for (int cell = 0; cell < windows.rows; ++cell) {
    for (int c = 0; c < channels; ++c) {
      float value = sums(cell, c) + layer.bias[c];
      if (skip != net::LayerShape::kNoSkip) {
        const int shift = maps[skip].columns == output.columns ? 0 : 1;
        value += maps[skip].at(cell % output.columns >> shift, cell / output.columns >> shift)[c];
      }
      output.values.push_back(layer.head || linear ? value : std::max(value, 0.F));
    }
  }
  return output;
}

train::FloatNetwork random_layers(const std::vector<net::LayerShape>& shapes) {
  train::FloatNetwork network;
  train::Random random{1};
  for (const net::LayerShape& shape : shapes) {
    train::FloatLayer& layer = add_layer(network, shape);
    randomize(layer, shape.linear ? 0.7F : 1, random);
    for (float& bias : layer.bias) bias = random.uniform(-0.1F, 0.2F);
  }
  return network;
}

}  // namespace

std::vector<FloatMap> plain_maps(const train::FloatNetwork& network, const RgbImage& picture) {
  std::vector<FloatMap> maps = {folded(picture)};
  const train::FloatLayer* owner = nullptr;
  for (const train::FloatLayer& layer : network) {
    if (!layer.tied) owner = &layer;
    if (owner) maps.push_back(output_of(*owner, layer.shape.input, maps));
  }
  return maps;
}

train::FloatNetwork small_network() {
  return random_layers({{0, 16, 3, 2},
                        {1, 16, 3, 2},
                        {2, 32, 3, 2},
                        {3, 16, 3, 2},
                        {4, 32, 1, 1},
                        {3, 32, 3, 1, 5},
                        {6, 32, 3, 1, 6}});
}

train::FloatNetwork small_backbone() {
  constexpr int kNone = net::LayerShape::kNoSkip;
  return random_layers({{0, 16, 2, 1},
                        {1, 16, 3, 2},
                        {2, 16, 3, 2, kNone, true},
                        {3, 32, 1, 1, kNone, false, true},
                        {4, 32, 5, 1, kNone, true, true},
                        {5, 48, 1, 1},
                        {6, 48, 5, 2, kNone, true},
                        {7, 32, 1, 1, kNone, false, true},
                        {8, 32, 3, 1, kNone, true},
                        {9, 32, 1, 1, 8, false, false, true},
                        {4, 32, 1, 1, 10, false, false, true}});
}

}  // namespace subcat::test
