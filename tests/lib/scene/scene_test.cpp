#include <fstream>
#include <opencv2/imgproc.hpp>

#include "generated.h"
#include "picture/image_file.h"
#include "plain_gist.h"
#include "subcat/gist.h"
#include "subcat/scene_smoother.h"
#include "workspace.h"

namespace subcat::test {
namespace {

double relative_error(const std::vector<float>& found, const std::vector<float>& wanted) {
  return cv::norm(found, wanted, cv::NORM_L2 | cv::NORM_RELATIVE);
}

SceneReading reading_of(const cv::Mat& picture) {
  return SceneClassifier(load_scene_model(textures_model())).read({train::as_view(picture)});
}

TEST(Gist, MatchesFullSizeTransforms) {
  for (const auto& [size, blocks] : {std::pair(128, 4), {64, 1}, {75, 7}}) {
    const cv::Mat picture = clutter({size, size}, 1);
    EXPECT_LT(relative_error(Gist(size, blocks).compute(train::as_view(picture)),
                             PlainGist(size, blocks).compute(picture)),
              0.01)
        << size;
  }
}

TEST(Gist, MatchesTheAuthorsVectors) {
  REQUIRE_DATA(data_path("gist"));
  for (const auto& [name, size] : {std::pair("demo1.ppm", 256), {"scene15_bedroom.pgm", 200}}) {
    cv::Mat grey;
    cv::transform(train::load_color_image(data_path("gist") / name), grey, cv::Matx13f::all(1 / 3.F));
    for (const int blocks : {4, 10}) {
      std::ifstream file(
          (data_path("gist") / name).replace_extension(".blocks" + std::to_string(blocks) + ".txt"));
      const std::vector<float> wanted(std::istream_iterator<float>(file), {});
      EXPECT_LT(relative_error(Gist(size, blocks).compute(train::as_view(grey)), wanted), 0.01)
          << name << blocks;
    }
  }
}

TEST(Gist, AFlatPictureGivesZeros) {
  EXPECT_THAT(Gist().compute(train::as_view(cv::Mat(5, 9, CV_8U, 80))), testing::Each(0));
}

TEST(SceneClassifier, NamesTheLabelAndItsSubcategory) {
  for (const std::string fine : {"stripes", "checks", "dots"}) {
    const Scene scene = reading_of(texture(fine, {321, 200}, 9)).decide();
    EXPECT_EQ(scene.label, fine == "dots" ? "spotted" : "patterned");
    EXPECT_EQ(scene.scores[0].subcategory_name, fine);
  }
}

TEST(SceneClassifier, BlackFlatAndTinyFramesAreUnknown) {
  cv::Mat dim(240, 320, CV_8U);
  cv::RNG(1).fill(dim, cv::RNG::NORMAL, 18, 3);
  for (const cv::Mat& picture : {cv::Mat(240, 320, CV_8U, 0.0), cv::Mat(240, 320, CV_8U, 200), dim,
                                 clutter({1, 1}, 1), clutter({300, 2}, 1)}) {
    EXPECT_EQ(reading_of(picture).decide().label, kUnknownScene);
  }
}

TEST(SceneClassifier, IgnoresLetterboxBars) {
  const cv::Mat picture = texture("dots", {200, 200}, 9);
  cv::Mat boxed;
  cv::copyMakeBorder(picture, boxed, 0, 0, 70, 70, cv::BORDER_CONSTANT, 16);
  EXPECT_NEAR(reading_of(boxed).scores[1].confidence, reading_of(picture).scores[1].confidence, 0.05);
}

TEST(SceneSmoother, IgnoresAFlashAndFollowsACutWithinHalfASecond) {
  const SceneReading stripes = reading_of(texture("stripes", {96, 96}, 1));
  const SceneReading dots = reading_of(texture("dots", {96, 96}, 2));
  SceneSmoother smoother;
  for (int i = 0; i < 90; ++i)
    EXPECT_EQ(smoother.update(i % 20 > 17 ? dots : stripes, i / 30.0).label, "patterned");
  for (int i = 90; i < 104; ++i) smoother.update(dots, i / 30.0);
  EXPECT_EQ(smoother.update(dots, 104 / 30.0).label, "spotted");
}

TEST(SceneSmoother, DoesNotFlickerBetweenCloseLabels) {
  SceneReading reading = reading_of(texture("dots", {96, 96}, 2));
  SceneSmoother smoother;
  std::set<std::string> labels;
  for (int i = 0; i < 200; ++i) {
    reading.scores[0].confidence = i == 0 ? 0.9F : i % 3 == 0 ? 0.4F : 0.95F;
    reading.scores[1].confidence = 1 - reading.scores[0].confidence;
    labels.insert(smoother.update(reading, i / 30.0).label);
  }
  EXPECT_THAT(labels, testing::ElementsAre("patterned"));
}

}  // namespace
}  // namespace subcat::test
