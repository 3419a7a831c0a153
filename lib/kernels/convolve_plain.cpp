#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/convolve_sets.h"

namespace subcat::kernels::plain {
namespace {

uint8_t as_activation(float value) {
  return static_cast<uint8_t>(std::lrint(std::clamp<float>(value, 0, kMostActivation)));
}

void convolve_depthwise(const ConvolutionRow& row) {
  const int size = row.window_rows;
  const int runs = (size + 3) / 4;
  for (int x = 0; x < row.columns; ++x) {
    for (int c = 0; c < row.channels; ++c) {
      int32_t sum = 0;
      for (int tap = 0; tap < size * size; ++tap) {
        const int column = tap / size;
        const int y = tap % size;
        const int line = (c / kConvolutionBlock * size + column) * runs + y / 4;
        sum += row.input[y * row.input_stride + x * row.step + column * row.channels + c] *
               row.weights[(line * kConvolutionBlock + c % kConvolutionBlock) * 4 + y % 4];
      }
      row.output[x * row.channels + c] =
          as_activation(static_cast<float>(sum) * row.gains[c] + row.biases[c]);
    }
  }
}

}  // namespace

void convolve(const ConvolutionRow& row) {
  if (row.depthwise) return convolve_depthwise(row);
  for (int x = 0; x < row.columns; ++x) {
    const int8_t* weights = row.weights;
    for (int first = 0; first < row.channels; first += kConvolutionBlock) {
      std::array<int32_t, size_t{4} * kConvolutionBlock> sums{};
      for (int y = 0; y < row.window_rows; ++y) {
        const uint8_t* in = row.input + y * row.input_stride + x * row.step;
        for (int byte = 0; byte < row.window_bytes; byte += 4, weights += sums.size()) {
          for (size_t i = 0; i < sums.size(); ++i)
            sums[i] += static_cast<int16_t>(in[byte + i % 4] * weights[i]);
        }
      }
      for (int c = first; c < first + kConvolutionBlock; ++c) {
        const int32_t* four = &sums[4 * (c - first)];
        float value =
            static_cast<float>(four[0] + four[1] + four[2] + four[3]) * row.gains[c] + row.biases[c];
        if (row.skip)
          value += static_cast<float>(row.skip[(x >> row.skip_shift) * row.channels + c]) * row.skip_gains[c];
        row.output[x * row.channels + c] = as_activation(value);
      }
    }
  }
}

}  // namespace subcat::kernels::plain
