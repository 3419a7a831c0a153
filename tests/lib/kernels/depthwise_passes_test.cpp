#include "kernels/depthwise_passes.h"

#include <bit>

#include "every_target.h"

namespace subcat::test {
namespace {

using Values = std::vector<float>;

// Small whole numbers, whose products and sums bfloat16 holds exactly.
Values whole_numbers(size_t count, int most, Dice& dice) {
  Values values(count);
  for (float& value : values) value = static_cast<float>(dice.roll(-most, most));
  return values;
}

std::vector<uint16_t> halves_of(const Values& values, bool half) {
  std::vector<uint16_t> halves;
  for (const float value : values) {
    const auto bits = std::bit_cast<uint32_t>(value + 0.F);
    if (!half) halves.push_back(static_cast<uint16_t>(bits));
    halves.push_back(bits >> 16);
  }
  return halves;
}

void expect_plain_passes(kernels::DepthwiseLayer layer, Dice& dice) {
  const int taps = layer.size * layer.size;
  const int side = layer.side / layer.stride;
  const size_t channels = layer.channels;
  const Values weights = whole_numbers(channels * taps, 2, dice);
  const Values bias = whole_numbers(channels, 2, dice);
  const Values input = whole_numbers(channels * layer.crops * layer.side * layer.side, 3, dice);
  const Values slopes = whole_numbers(channels * layer.crops * side * side, 3, dice);
  layer.weights = weights.data();
  layer.bias = bias.data();
  Values output(slopes.size()), to_input(input.size()), to_weights(weights.size()), to_bias(channels);
  for (int i = 0; i < std::ssize(output); ++i) {
    const int c = i % layer.channels;
    const int cell = i / layer.channels;
    output[i] = bias[c];
    to_bias[c] += slopes[i];
    for (int tap = 0; tap < taps; ++tap) {
      const int x = cell % side * layer.stride + tap % layer.size - layer.size / 2;
      const int y = cell / side % side * layer.stride + tap / layer.size - layer.size / 2;
      if (std::min(x, y) < 0 || std::max(x, y) >= layer.side) continue;
      const int at = ((cell / (side * side) * layer.side + y) * layer.side + x) * layer.channels + c;
      output[i] += weights[c * taps + tap] * input[at];
      to_input[at] += weights[c * taps + tap] * slopes[i];
      to_weights[c * taps + tap] += input[at] * slopes[i];
    }
    if (layer.relu) output[i] = std::max(output[i], 0.F);
  }
  on_every_target([&] {
    auto found_output = halves_of(Values(output.size(), 9), layer.half);
    auto found_input = halves_of(Values(input.size(), 9), layer.half);
    Values found_weights(weights.size()), found_bias(channels);
    kernels::depthwise_forward(layer, halves_of(input, layer.half).data(), found_output.data());
    kernels::depthwise_backward(
        layer, halves_of(input, layer.half).data(),
        {halves_of(slopes, layer.half).data(), found_input.data(), found_weights.data(), found_bias.data()});
    EXPECT_EQ(found_output, halves_of(output, layer.half));
    EXPECT_EQ(found_input, halves_of(to_input, layer.half));
    EXPECT_EQ(found_weights, to_weights);
    EXPECT_EQ(found_bias, to_bias);
  });
}

TEST(DepthwisePasses, MatchThePlainVersion) {
  Dice dice;
  for (int trial = 0; trial < 16; ++trial)
    expect_plain_passes({2, 2 * dice.roll(1, 4), 16 * dice.roll(1, 2), 3 + (trial & 2), 1 + (trial & 1),
                         (trial & 4) != 0, (trial & 8) != 0},
                        dice);
}

}  // namespace
}  // namespace subcat::test
