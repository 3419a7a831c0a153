#include "kernels/convolve.h"

#include <cmath>

#include "every_target.h"
#include "kernels/convolve_sets.h"
#include "kernels/fold.h"

namespace subcat::test {
namespace {

using Bytes = std::vector<uint8_t>;

// One row of a layer, with weights by channel. Each allocation is exact, so that sanitizers see any overrun.
struct RowCase {
  int inputs, channels, size, stride, columns;
  int skip_shift;  // Negative for no skip.
  Bytes input, skip;
  std::vector<int8_t> weights;
  std::vector<float> gains, biases, skip_gains;
  bool depthwise = false;

  int fan_in() const { return size * size * (depthwise ? 1 : inputs); }
  int row_bytes() const { return ((columns - 1) * stride + size) * inputs; }

  void fill(Dice& dice) {
    const auto bytes = [&](int count) {
      Bytes result(count);
      for (uint8_t& byte : result) byte = dice.roll(0, kernels::kMostActivation);
      return result;
    };
    input = bytes(size * row_bytes());
    if (skip_shift >= 0) skip = bytes((((columns - 1) >> skip_shift) + 1) * channels);
    weights = dice.weights(channels * fan_in());
    for (int c = 0; c < channels; ++c) {
      gains.push_back(static_cast<float>(dice.roll(1, 200)) / 1e4F / std::sqrt(static_cast<float>(fan_in())));
      biases.push_back(static_cast<float>(dice.roll(-40, 160)) / 2);
      skip_gains.push_back(static_cast<float>(dice.roll(0, 100)) / 99);
    }
  }

  Bytes plain() const {
    Bytes output;
    for (int x = 0; x < columns; ++x) {
      for (int c = 0; c < channels; ++c) {
        int sum = 0;
        for (int weight = 0; weight < fan_in(); ++weight) {
          const int i = depthwise ? weight * inputs + c : weight;
          sum += weights[c * fan_in() + weight] *
                 input[i / (size * inputs) * row_bytes() + x * stride * inputs + i % (size * inputs)];
        }
        float value = static_cast<float>(sum) * gains[c] + biases[c];
        if (!skip.empty())
          value += static_cast<float>(skip[(x >> skip_shift) * channels + c]) * skip_gains[c];
        output.push_back(static_cast<uint8_t>(std::clamp(std::nearbyint(value), 0.F, 127.F)));
      }
    }
    return output;
  }

  void expect_plain() const {
    const auto packed =
        depthwise ? kernels::pack_depthwise(weights, size) : kernels::PackedWeights(weights, channels);
    const Bytes wanted = plain();
    const auto check = [&](kernels::Convolve* convolve) {
      Bytes output(wanted.size());
      convolve({input.data(), row_bytes(), stride * inputs, size, size * inputs, channels, packed.data(),
                gains.data(), biases.data(), skip_gains.data(), skip.empty() ? nullptr : skip.data(),
                std::max(skip_shift, 0), columns, output.data(), depthwise});
      EXPECT_EQ(output, wanted);
    };
    on_every_target([&] { check(kernels::convolve); });
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) std::ranges::for_each(kernels::convolutions_from_avx2(), check);
#endif
  }
};

TEST(Convolution, MatchesThePlainVersion) {
  Dice dice;
  for (int trial = 0; trial < 84; ++trial) {
    RowCase row{16 * dice.roll(1, 3), 16 * (1 + trial % 7), trial % 5 == 0 ? 1 : 3,
                dice.roll(1, 2),      1 + trial % 19,       trial % 3 - 1};
    row.fill(dice);
    row.expect_plain();
  }
}

TEST(Convolution, DepthwiseMatchesThePlainVersion) {
  Dice dice;
  for (int trial = 0; trial < 36; ++trial) {
    const int channels = 16 * dice.roll(1, 5);
    RowCase row{channels, channels, 3 + trial % 2 * 2, 1 + trial / 2 % 2, 1 + trial / 4, -1};
    row.depthwise = true;
    row.fill(dice);
    row.expect_plain();
  }
}

TEST(Convolution, NeitherSaturatesNorWrapsAround) {
  Dice dice;
  for (const int weight : {INT8_MIN, INT8_MAX}) {
    for (const float gain : {1e-6F, 1e6F}) {
      RowCase row{512, 16, 3, 1, 2, -1};
      row.fill(dice);
      std::fill(row.input.begin(), row.input.end(), kernels::kMostActivation);
      std::fill(row.weights.begin(), row.weights.end(), weight);
      std::fill(row.gains.begin(), row.gains.end(), gain);
      row.expect_plain();
    }
  }
}

TEST(Folding, MatchesThePlainVersion) {
  Dice dice;
  for (const int width : {1, 2, 31, 64, 131, 258}) {
    const RgbImage picture{{dice.image(width, 3), dice.image(width, 3), dice.image(width, 3)}};
    const int columns = width / 2 + 2;
    for (int y = 0; y < 3; ++y) {
      Bytes wanted;
      for (int i = 0; i < columns * kernels::kFoldedChannels; ++i) {
        const int column = i / 16 * 2 + i / 4 % 2;
        const int row = 2 * y + i / 8 % 2;
        const bool inside = column < width && row < 3 && i % 4 < 3;
        wanted.push_back(inside ? picture.planes.at(i % 4).view().row(row)[column] / 2 : kernels::kGreyByte);
      }
      on_every_target([&] {
        Bytes cells(wanted.size());
        kernels::fold_row(picture, y, columns, cells.data());
        EXPECT_EQ(cells, wanted);
      });
    }
  }
}

}  // namespace
}  // namespace subcat::test
