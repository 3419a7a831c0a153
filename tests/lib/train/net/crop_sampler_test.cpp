#include "train/net/crop_sampler.h"

#include <opencv2/imgcodecs.hpp>

#include "detect/net/layer_shape.h"
#include "workspace.h"

namespace subcat::test {
namespace {

using Sampling = Workspace;

TEST_F(Sampling, BoxesStayOnTheirObjectsInTiledAndTurnedCrops) {
  cv::Mat pixels(150, 220, CV_8UC3, cv::Scalar::all(0));
  pixels({130, 30, 40, 80}) = cv::Scalar::all(255);
  cv::imwrite("a.png", pixels);
  const train::Dataset dataset{
      .pictures = {
          {.path = "a.png", .width = 220, .height = 150, .objects = {{"white", {130, 30, 40, 80}}}}}};
  const std::vector<std::string> labels = {"white"};
  const train::PictureStore store(dataset.pictures, {1}, 1 << 24);
  const train::TrainingPlan plan = plan_training(dataset, labels, 1, 1, {.sizes = {.least_size = 16}});
  const train::Clusters clusters;
  const train::Augmentation only_these{.background = 0,
                                       .rotate = 0,
                                       .mosaic = 0,
                                       .mixup = 0,
                                       .degrade = 0,
                                       .tile = 1,
                                       .compress = 0.5F,
                                       .turn = 0.5F};
  const train::CropSampler sampler({dataset, labels, store, plan, clusters, {}, 320, only_these}, {1});
  int objects = 0;
  for (int seed = 0; seed < 30; ++seed) {
    train::Random random{seed};
    const train::LabelledCrop crop = sampler.draw(random);
    for (const train::Target& target : crop.truth.targets) {
      if (target.kind != train::Target::Kind::kWanted) continue;
      ++objects;
      EXPECT_GT(cv::mean(crop.pixels(train::in_pixels(target.box) & cv::Rect(0, 0, 320, 320)))[1], 130)
          << seed;
    }
  }
  EXPECT_GT(objects, 60);
}

}  // namespace
}  // namespace subcat::test
