#include "train/net/detection_loss.h"

#include <gtest/gtest.h>

namespace subcat::test {
namespace {

using train::kTemplateOutputs;

std::vector<float> gradient_of(const train::DetectionLoss& loss_of, const train::CropTruth& truth,
                               std::vector<float> outputs) {
  loss_of(truth, outputs);
  return outputs;
}

// A score's goal is the overlap of its box, but is not followed back to the box. So boxes are checked where
// the score has reached that goal.
TEST(DetectionLoss, GradientsAreTheSlopesOfTheLoss) {
  const train::CropTruth truth{1, {{.label = 1, .box = {-1.2F, -0.7F, 3.6F, 2.9F}, .cluster = 1}}};
  const train::DetectionLoss loss_of{.labels = 3, .subcategories = 2};
  train::Random random{1};
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<float> outputs(loss_of.outputs());
    for (float& output : outputs) output = random.uniform(-0.8F, 0.8F);
    const auto expect_slope = [&](int i) {
      constexpr float kStep = 1e-3F;
      std::vector<float> above = outputs;
      std::vector<float> below = outputs;
      above[i] += kStep;
      below[i] -= kStep;
      EXPECT_NEAR((loss_of(truth, above) - loss_of(truth, below)) / (2 * kStep),
                  gradient_of(loss_of, truth, outputs)[i], 5e-3)
          << trial << ' ' << i;
    };
    for (int i = 0; i < loss_of.outputs(); i += kTemplateOutputs) expect_slope(i);
    float* chosen = &outputs[3 * kTemplateOutputs];
    const Box box = Box::around(0.5F + chosen[1], 0.5F + chosen[2], train::kUsualCells * std::exp(chosen[3]),
                                train::kUsualCells * std::exp(chosen[4]));
    const float goal = std::max(iou(box, truth.targets[0].box), 0.2F);
    chosen[0] = std::log(goal / (1 - goal));
    for (int i = 0; i < loss_of.outputs(); ++i) expect_slope(i);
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

}  // namespace
}  // namespace subcat::test
