#include "detect/net/network.h"

#include <tbb/task_arena.h>

#include <opencv2/core.hpp>

#include "plain_network.h"
#include "train/net/quantization.h"
#include "workspace.h"

namespace subcat::test {
namespace {

std::vector<net::Layer> quantized(const train::FloatNetwork& network) {
  return quantize_layers(network, {2, 2, 96}, [](train::Random& random) {
    cv::Mat crop(96, 96, CV_8UC3);
    cv::RNG(random()).fill(crop, cv::RNG::UNIFORM, 0, 256);
    return train::Example{crop};
  });
}

RgbImage noise(int width, int height) {
  RgbImage picture;
  cv::RNG random(width);
  for (Image& plane : picture.planes) {
    plane.reshape(width, height);
    random.fill(cv::Mat(height, width, CV_8U, plane.row(0)), cv::RNG::UNIFORM, 0, 256);
  }
  return picture;
}

class Networks : public testing::TestWithParam<train::FloatNetwork (*)()> {
 protected:
  const train::FloatNetwork floats = GetParam()();
  const net::Network network{quantized(floats), 0, 1};
};
INSTANTIATE_TEST_SUITE_P(, Networks, testing::Values(small_network, small_backbone));

TEST_P(Networks, BytesFollowTheFloatsAtAnySize) {
  std::vector<net::Map> maps;
  for (const auto& [width, height] : {std::pair(97, 65), {64, 32}, {1, 1}, {33, 200}}) {
    const RgbImage picture = noise(width, height);
    network.run(picture, maps);
    const std::vector<FloatMap> wanted = plain_maps(floats, picture);
    for (size_t i = 0; i < maps.size(); ++i) {
      const net::Map& map = maps[i];
      std::vector<float> values;
      for (int y = 0; y < map.rows; ++y) {
        for (int j = 0; j < map.columns * map.channels; ++j)
          values.push_back(
              (static_cast<float>(map.at(0, y)[j]) - network.layers()[i].zero_point(j % map.channels)) *
              network.layers()[i].units[j % map.channels]);
      }
      EXPECT_LT(cv::norm(values, wanted[i + 1].values, cv::NORM_L2 | cv::NORM_RELATIVE),
                width > 1 ? 0.08 : 0.15)
          << width << " layer " << i;
    }
  }
}

TEST_P(Networks, GivesTheSameBytesOnAnyNumberOfThreads) {
  const RgbImage picture = noise(1001, 333);
  std::vector<net::Map> alone, shared;
  tbb::task_arena(1).execute([&] { network.run(picture, alone); });
  tbb::task_arena(4).execute([&] { network.run(picture, shared); });
  for (size_t i = 0; i < alone.size(); ++i) EXPECT_TRUE(alone[i].bytes == shared[i].bytes) << i;
}

TEST_P(Networks, StripsGiveTheBytesOfTheWholePicture) {
  std::vector features(network.outputs().size(), FeatureMap(network.traits()));
  std::vector<net::Map> strips;
  // The maps keep their memory, so each frame meets what the last one left there.
  for (const auto& [width, height] : {std::pair(2600, 430), {2600, 300}, {700, 1000}, {700, 472}}) {
    const RgbImage picture = noise(width, height);
    std::vector<net::Map> maps;
    network.run(picture, maps);
    network.compute(picture, strips, features);
    for (size_t i = 0; i < features.size(); ++i) {
      const net::Map& whole = maps[network.outputs()[i]];
      ASSERT_EQ(features[i].rows(), whole.rows);
      for (int y = 0; y < whole.rows; ++y)
        EXPECT_TRUE(std::equal(whole.at(0, y), whole.at(whole.columns, y), features[i].at({0, y})))
            << width << "x" << height << " row " << y;
    }
  }
}

TEST(Network, RefusesLayersThatDoNotFit) {
  using Layers = std::vector<net::Layer>;
  const Layers good = quantized(small_network());
  const auto cause = [&](void (*change)(Layers&)) {
    Layers layers = good;
    change(layers);
    return error_of([&] { net::Network(layers, 0, 1); });
  };
  EXPECT_THAT(cause([](Layers& layers) { layers.clear(); }), HasSubstr("1 to 128 layers"));
  EXPECT_THAT(cause([](Layers& layers) { layers.resize(5); }), HasSubstr("ends in cells of another size"));
  EXPECT_THAT(cause([](Layers& layers) { layers[2].shape.input = 3; }), HasSubstr("not there"));
  EXPECT_THAT(cause([](Layers& layers) { layers[5].shape.skip = 4; }), HasSubstr("skips from"));
  EXPECT_THAT(cause([](Layers& layers) { layers[4].shape.stride = 2; }), HasSubstr("unsupported size"));
  EXPECT_THAT(cause([](Layers& layers) { layers[2].shape.depthwise = true; }),
              HasSubstr("unsupported shape"));
  EXPECT_THAT(cause([](Layers& layers) { layers[1].shape.linear = true; }), HasSubstr("do not fit"));
  EXPECT_THAT(cause([](Layers& layers) { layers[1].weights.pop_back(); }), HasSubstr("do not fit"));
  EXPECT_THAT(cause([](Layers& layers) { layers[1].units[0] = 0; }), HasSubstr("out of range"));
  EXPECT_THAT(cause([](Layers& layers) { layers[1].biases[0] = NAN; }), HasSubstr("out of range"));
}

}  // namespace
}  // namespace subcat::test
