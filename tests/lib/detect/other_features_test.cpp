#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "generated.h"
#include "picture/image_file.h"
#include "redness.h"
#include "subcat/detector.h"
#include "subcat/evaluation.h"
#include "subcat/train.h"
#include "workspace.h"

namespace subcat::test {
namespace {

using OtherFeatures = Workspace;
using testing::ElementsAre;
using testing::Field;

// A wheel, a red square in the corner, another in the open, and a blue one.
cv::Mat squares() {
  cv::Mat picture;
  cv::cvtColor(wheel_picture({320, 256}, {60, 40, 64, 64}), picture, cv::COLOR_GRAY2BGR);
  picture(cv::Rect(0, 0, 32, 32)) = cv::Scalar(0, 0, 255);
  picture(cv::Rect(192, 128, 32, 32)) = cv::Scalar(0, 0, 255);
  picture(cv::Rect(96, 192, 32, 32)) = cv::Scalar(255, 0, 0);
  return picture;
}

std::shared_ptr<const Model> model_of(std::vector<Mixture> mixtures) {
  return std::make_shared<const Model>(Model{std::move(mixtures)});
}

TEST_F(OtherFeatures, RootsWithoutGatesFindTheirPeaksUpToTheFramesEdge) {
  const cv::Mat picture = squares();
  const auto features = std::make_shared<Redness>(5);
  Detector detector(model_of({red_squares("red", features)}), {.min_height = 16});
  EXPECT_TRUE(detector.needs_color());
  EXPECT_THAT(
      detector.scan(FrameView{train::as_view(picture), kBgr}),
      ElementsAre(Field(&Candidate::box, Box{0, 0, 32, 32}), Field(&Candidate::box, Box{192, 128, 32, 32})));
  EXPECT_THAT(features->levels(), ElementsAre(0, 5, 10, 15, 20));
  EXPECT_THAT(detector.scan(FrameView{train::as_view(picture), kRgb}),
              ElementsAre(Field(&Candidate::box, Box{96, 192, 32, 32})));
}

TEST_F(OtherFeatures, AnObjectMayBeLargerThanItsRoot) {
  const cv::Mat picture = squares();
  Detector detector(model_of({red_squares("red", std::make_shared<Redness>(1), 5)}),
                    {.min_height = 160, .max_height = 160});
  EXPECT_THAT(
      detector.scan(FrameView{train::as_view(picture), kBgr}),
      ElementsAre(Field(&Candidate::box, Box{0, 0, 96, 96}), Field(&Candidate::box, Box{128, 64, 160, 160})));
}

TEST_F(OtherFeatures, LabelsWithEqualFeaturesShareLevelsFromTheFinestNeeded) {
  const cv::Mat picture = squares();
  const auto first = std::make_shared<Redness>(3);
  const auto equal = std::make_shared<Redness>(3);
  const auto other = std::make_shared<Redness>(3, 4);
  Detector(model_of({red_squares("a", first), red_squares("b", equal, 2), red_squares("c", other)}),
           {.min_height = 32, .max_height = 64})
      .scan(FrameView{train::as_view(picture), kBgr});
  EXPECT_THAT(first->levels(), ElementsAre(0, 3, 6, 9));
  EXPECT_TRUE(equal->levels().empty());
  EXPECT_THAT(other->levels(), ElementsAre(5, 8));
}

TEST_F(OtherFeatures, MixWithHogWhicheverPyramidIsShared) {
  const cv::Mat picture = squares();
  const FrameView frame{train::as_view(picture), kBgr};
  const Mixture red = red_squares("red", std::make_shared<Redness>(5));
  const auto model = model_of({load_model(shapes_model())->mixtures[1], red});
  Detector detector(model, {.min_height = 32});
  const auto wanted = detector.scan(frame);
  EXPECT_THAT(
      calibrate(*model, wanted).accepted,
      testing::UnorderedElementsAre(Field(&Detection::label, "wheel"), Field(&Detection::label, "red"),
                                    Field(&Detection::label, "red")));
  for (const Mixture& mixture : model->mixtures) {
    const Pyramid shared(frame, mixture.extractor);
    EXPECT_EQ(detector.scan(shared), wanted);
    EXPECT_GT(shared.cells_computed(), 0);
  }
  EXPECT_TRUE(model->needs_color());
  EXPECT_FALSE(Detector(model, {.labels = {"wheel"}}).needs_color());
}

TEST_F(OtherFeatures, TemplatesOfOtherFeaturesAreRefused) {
  const Mixture red = red_squares("red", {});
  EXPECT_THAT(error_of([&] { Detector(model_of({red})); }), HasSubstr("a root has an unsupported size"));
  EXPECT_THAT(error_of([&] { red.subcategories[0].mirrored(); }), HasSubstr("cannot be mirrored"));
}

TEST_F(OtherFeatures, GetColorInEvaluationAndCalibration) {
  cv::imwrite("a.png", squares());
  const train::Dataset dataset{
      .pictures = {{.path = "a.png",
                    .width = 320,
                    .height = 256,
                    .objects = {{"red", {0, 0, 32, 32}}, {"red", {192, 128, 32, 32}}}}}};
  Mixture red = red_squares("red", std::make_shared<Redness>(5));
  red.min_height_factor = 0.8F;
  const auto model = model_of({red});
  EXPECT_EQ(train::average_precision(train::evaluate(model, dataset, {}).at(0).curve()), 100);
  const Sigmoid fitted = train::recalibrate(*model, dataset, {}).mixtures[0].subcategories[0].sigmoid;
  EXPECT_GT(fitted(0.27F), (Sigmoid{-3, 0})(0.27F) + 0.01F);
}

}  // namespace
}  // namespace subcat::test
