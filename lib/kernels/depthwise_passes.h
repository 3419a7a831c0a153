// A depthwise convolution in floating point, forward and back, for training.
#pragma once

#include <cstdint>

namespace subcat::kernels {

/// The high half of a float.
enum class Bfloat16 : uint16_t {};

/// Maps are laid out by crop, row, column and channel, and weights by channel, row and column.
struct DepthwiseLayer {
  int crops = 0;
  int side = 0;      ///< Of the input, in cells; a multiple of the stride.
  int channels = 0;  ///< A multiple of 16.
  int size = 3;      ///< 3 or 5.
  int stride = 1;
  bool relu = false;
  bool half = false;  ///< Whether maps hold Bfloat16, and not float.
  const float* weights = nullptr;
  const float* bias = nullptr;
};

void depthwise_forward(const DepthwiseLayer& layer, const void* input, void* output);

struct DepthwiseGradients {
  const void* output = nullptr;  ///< Given, and of the values before any ReLU. The others are written.
  void* input = nullptr;         ///< May be null.
  float* weights = nullptr;
  float* bias = nullptr;
};

void depthwise_backward(const DepthwiseLayer& layer, const void* input, const DepthwiseGradients& gradients);

}  // namespace subcat::kernels
