#include "train/net/backpropagation.h"

#include <gtest/gtest.h>

#include <numeric>
#include <opencv2/core.hpp>

#include "plain_network.h"
#include "train/net/crop.h"

namespace subcat::test {
namespace {

// The loss is a fixed random mixture of the heads' outputs, over two shards of a crop each.
// The second crop has half the rows of cells.
class Gradients : public testing::TestWithParam<train::FloatNetwork (*)()> {
 protected:
  static constexpr train::BatchShape kBatch{2, 1, 64};

  Gradients() {
    train::Random random{2};
    const std::vector<int> outputs = net::outputs_of(shapes_of(network));
    randomize(add_head(network, outputs[0] + 1, 16, outputs.size() == 1 ? 3 : 1), 1, random);
    if (outputs.size() > 1) tie_head(network, outputs[1] + 1);
    for (float& weight : mixture) weight = random.uniform(-1, 1);
    for (cv::Mat& crop : crops) cv::RNG(random()).fill(crop, cv::RNG::UNIFORM, 0, 256);
  }

  double plain_loss(const train::FloatNetwork& weights) const {
    double loss = 0;
    for (const cv::Mat& crop : crops) {
      const std::vector<FloatMap> maps = plain_maps(weights, train::planes_of(crop));
      for (const FloatMap& head : std::span(maps).subspan(first_head + 1))
        loss = std::inner_product(head.values.begin(), head.values.end(), mixture.begin(), loss);
    }
    return loss;
  }

  train::FloatNetwork gradient(train::Backpropagation::Precision precision, int frozen = 0) const {
    train::Backpropagation passes(network, kBatch, frozen, precision);
    for (int shard = 0; shard < kBatch.shards; ++shard) {
      passes.set_crop(shard, 0, crops.at(shard));
      passes.forward(shard);
      for (int layer = first_head; layer < std::ssize(network); ++layer) {
        const std::span<float> head = passes.head_output(shard, 0, layer);
        std::fill(std::copy_n(mixture.begin(), head.size() / (shard + 1), head.begin()), head.end(), 0.F);
      }
      passes.backward(shard);
    }
    train::FloatNetwork result = zeros_like(network);
    for (int i = frozen; i <= first_head; ++i) passes.take_gradient(i, result[i]);
    return result;
  }

  train::FloatNetwork network = GetParam()();
  const int first_head = static_cast<int>(network.size());
  std::array<cv::Mat, 2> crops{cv::Mat(64, 64, CV_8UC3), cv::Mat(29, 45, CV_8UC3)};
  std::array<float, size_t{8} * 8 * 16> mixture{};
};
INSTANTIATE_TEST_SUITE_P(, Gradients, testing::Values(small_network, small_backbone));

// Along the gradient, the loss rises by its length. Along any other direction, by its projection.
TEST_P(Gradients, AreTheSlopesOfThePlainNetwork) {
  constexpr float kStep = 5e-4F;
  const train::FloatNetwork found = gradient(train::Backpropagation::Precision::kFloat);
  for (int i = 0; i <= first_head; ++i) {
    for (const auto values : {&train::FloatLayer::weights, &train::FloatLayer::bias}) {
      const cv::Mat slopes(found[i].*values);
      for (const double scatter : {0.0, 1.0}) {
        cv::Mat direction(slopes.size(), CV_32F);
        cv::RNG(1).fill(direction, cv::RNG::NORMAL, 0, 1);
        cv::normalize(scatter * direction / cv::norm(direction) + slopes / cv::norm(slopes), direction);
        const auto loss_at = [&](float step) {
          train::FloatNetwork moved = network;
          cv::scaleAdd(direction, step, cv::Mat(network[i].*values), moved[i].*values);
          return plain_loss(moved);
        };
        EXPECT_NEAR((loss_at(kStep) - loss_at(-kStep)) / (2 * kStep), slopes.dot(direction),
                    0.02 * cv::norm(slopes))
            << "layer " << i;
      }
    }
  }
}

TEST_P(Gradients, AreNearlyTheSameAtTheFastestPrecisionAndAboveFrozenLayers) {
  const train::FloatNetwork exact = gradient(train::Backpropagation::Precision::kFloat);
  for (const int frozen : {0, 3}) {
    const train::FloatNetwork fast = gradient(train::Backpropagation::Precision::kFastest, frozen);
    for (int i = frozen; i <= first_head; ++i)
      EXPECT_LT(cv::norm(fast[i].weights, exact[i].weights, cv::NORM_L2 | cv::NORM_RELATIVE), 0.2)
          << "layer " << i;
  }
}

}  // namespace
}  // namespace subcat::test
