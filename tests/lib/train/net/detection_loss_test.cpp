#include "train/net/detection_loss.h"

#include <gtest/gtest.h>

namespace subcat::test {
namespace {

using train::kTemplateOutputs;

std::vector<float> gradient_of(const train::DetectionLoss& loss, const train::CropTruth& truth,
                               std::vector<float> outputs) {
  loss(truth, outputs);
  return outputs;
}

// A score's goal is the IoU of its box, but is not followed back to the box. So boxes are checked where
// the score has reached that goal.
TEST(DetectionLoss, GradientsAreTheSlopesOfTheLoss) {
  const train::CropTruth truth{1, {{.label = 1, .box = {-1.2F, -0.7F, 3.6F, 2.9F}, .cluster = 1}}};
  const train::DetectionLoss loss{.labels = 3, .subcategories = 2};
  train::Random random{1};
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<float> outputs(loss.outputs());
    for (float& output : outputs) output = random.uniform(-0.8F, 0.8F);
    const auto expect_slope = [&](int i) {
      constexpr float kStep = 1e-3F;
      std::vector<float> above = outputs;
      std::vector<float> below = outputs;
      above[i] += kStep;
      below[i] -= kStep;
      EXPECT_NEAR((loss(truth, above) - loss(truth, below)) / (2 * kStep),
                  gradient_of(loss, truth, outputs)[i], 5e-3)
          << trial << ' ' << i;
    };
    for (int i = 0; i < loss.outputs(); i += kTemplateOutputs) expect_slope(i);
    float* chosen = &outputs[3 * kTemplateOutputs];
    const Box box = Box::around(0.5F + chosen[1], 0.5F + chosen[2], train::kUsualCells * std::exp(chosen[3]),
                                train::kUsualCells * std::exp(chosen[4]));
    const float goal = std::max(iou(box, truth.targets[0].box), 0.2F);
    chosen[0] = std::log(goal / (1 - goal));
    for (int i = 0; i < loss.outputs(); ++i) expect_slope(i);
  }
}

TEST(DetectionLoss, APositiveGoesToItsClusterAndThenToTheSubcategoryThatFitsBest) {
  const train::CropTruth truth{1, {{.box = {-1.5F, -1.5F, 4, 4}}}};
  const std::vector<float> outputs = {-2, 0, 0, 1, 0, -2, 0, 0, 0, 0};
  for (const bool latent : {false, true}) {
    const auto gradient = gradient_of({.subcategories = 2, .latent = latent}, truth, outputs);
    EXPECT_LT(gradient[latent ? kTemplateOutputs : 0], 0);
    EXPECT_EQ(gradient[latent ? 0 : kTemplateOutputs], 0);
  }
}

TEST(DetectionLoss, OnlyWhatIsKnownToBeBackgroundIsPushedDown) {
  const auto pushed = [](const train::Object& object, bool has_background = true) {
    train::CropTruth truth{4, {}, has_background};
    add_target(truth, object, 0, 0, {64}, {20, 100});
    return gradient_of({}, truth, std::vector<float>(size_t{16} * kTemplateOutputs))[5 * kTemplateOutputs] >
           0;
  };
  EXPECT_TRUE(pushed({.box = {90, 90, 40, 40}}));
  EXPECT_TRUE(pushed({.box = {-60, -60, 170, 170}}));
  EXPECT_FALSE(pushed({.box = {90, 90, 40, 40}}, false));
  EXPECT_FALSE(pushed({.box = {-60, -60, 170, 170}, .crowd = true}));
  EXPECT_FALSE(pushed({.box = {4, 4, 40, 40}, .difficult = true}));
}

// A crop of 128 pixels with maps at strides 8 and 32. Every cell gives a box of four of its own cells.
struct TwoMaps {
  explicit TwoMaps(const train::DetectionLoss& head)
      : pitch(head.outputs()), fine(256 * pitch), coarse(16 * pitch) {}
  float learn(const train::DetectionLoss& loss, const std::vector<train::Target>& targets) {
    return loss({8, targets}, std::array{train::HeadMap{8, fine}, train::HeadMap{32, coarse}});
  }
  // How many cells of a map are pulled up at one output.
  int raised(const std::vector<float>& map, int output) const {
    int count = 0;
    for (size_t i = output; i < map.size(); i += pitch) count += map[i] < 0 ? 1 : 0;
    return count;
  }
  size_t pitch;
  std::vector<float> fine, coarse;
};

TEST(DynamicAssigner, GivesEachObjectTheMapThatFitsItsSize) {
  for (const bool shared : {false, true}) {
    const train::DetectionLoss loss{.labels = 3, .shared_boxes = shared};
    TwoMaps maps(loss);
    maps.learn(loss, {{.label = 0, .box = {1, 1, 2, 2}}, {.label = 2, .box = {0, 0, 8, 8}}});
    EXPECT_GT(maps.raised(maps.fine, loss.score_output(0)), 1);
    EXPECT_EQ(maps.raised(maps.coarse, loss.score_output(0)), 0);
    EXPECT_GT(maps.raised(maps.coarse, loss.score_output(2)), 1);
    EXPECT_EQ(maps.raised(maps.fine, loss.score_output(2)) + maps.raised(maps.fine, loss.score_output(1)), 0);
  }
}

TEST(DynamicAssigner, MovesAThinObjectsBoxTowardItAndLeavesADoubtfulOneAlone) {
  const train::DetectionLoss loss{.labels = 2};
  TwoMaps maps(loss);
  maps.learn(loss, {{.box = {2.05F, 2.05F, 0.1F, 0.1F}},
                    {.label = 1, .kind = train::Target::Kind::kUnsure, .box = {4, 4, 2, 2}}});
  EXPECT_GT(maps.fine[(4 * 16 + 4) * maps.pitch + 3], 0) << "its width must fall";
  const size_t doubtful = (10 * 16 + 10) * maps.pitch;
  EXPECT_GT(maps.fine[doubtful + loss.score_output(0)], 0);
  EXPECT_EQ(maps.fine[doubtful + loss.score_output(1)], 0);
}

}  // namespace
}  // namespace subcat::test
