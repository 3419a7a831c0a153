// A network in floats, written plainly: the reference for the bytes and for training's passes.
#pragma once

#include "subcat/image.h"
#include "train/net/float_network.h"

namespace subcat::test {

struct FloatMap {
  int columns = 0;
  int rows = 0;
  int channels = 0;
  std::vector<float> values;

  const float* at(int x, int y) const { return &values[(static_cast<size_t>(y) * columns + x) * channels]; }
};

/// The folded picture, then each layer's output.
std::vector<FloatMap> plain_maps(const train::FloatNetwork& network, const RgbImage& picture);

/// Random weights in seven small layers that have every kind of stride, size and skip.
train::FloatNetwork small_network();

/// The same with depthwise and linear layers, residuals, and outputs at strides 16 and 8.
train::FloatNetwork small_backbone();

}  // namespace subcat::test
