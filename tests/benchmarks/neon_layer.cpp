// Runs a typical layer's row some times, so that an emulator can count its instructions. Prints the
// multiply-adds.
#include <cstdio>
#include <string>
#include <vector>

#include "kernels/convolve.h"

int main(int argc, char** argv) {
  constexpr int kChannels = 64;
  constexpr int kColumns = 40;
  constexpr int kStride = (kColumns + 2) * kChannels;
  const int repeats = argc > 1 ? std::stoi(argv[1]) : 1;
  const std::vector<uint8_t> input(size_t{3} * kStride, 1);
  const std::vector<int8_t> weights(size_t{9} * kChannels * kChannels, 1);
  const std::vector<float> terms(kChannels, 0.01F);
  std::vector<uint8_t> output(kStride);
  for (int i = 0; i < repeats; ++i) {
    subcat::kernels::convolve({.input = input.data(),
                               .input_stride = kStride,
                               .step = kChannels,
                               .window_rows = 3,
                               .window_bytes = 3 * kChannels,
                               .channels = kChannels,
                               .weights = weights.data(),
                               .gains = terms.data(),
                               .biases = terms.data(),
                               .columns = kColumns,
                               .output = output.data()});
  }
  std::printf("%zu\n", weights.size() * kColumns);
}
