#include "generated.h"
#include "subcat/train.h"
#include "workspace.h"

namespace subcat::test {
namespace {

using PublicTraining = Workspace;

TEST_F(PublicTraining, LearnsADetectorAndNamesWhatItLeftOut) {
  write_detection_set("seen", 8, 1);
  write_detection_set("unseen", 4, 2);
  write("seen/broken.xml", "<annotation>");
  const auto [model, problems] = train::train_detector({"seen"}, {.features = train::Features::kHog,
                                                                  .labels = {"wheel"},
                                                                  .subcategories = 1,
                                                                  .root_only = true,
                                                                  .cells = 24});
  EXPECT_THAT(problems, testing::ElementsAre(HasSubstr("broken.xml")));
  const auto scores = train::evaluate_detector(std::make_shared<Model>(model), {"unseen"}).value;
  ASSERT_EQ(scores.size(), 1);
  EXPECT_EQ(scores[0].objects, 4);
  EXPECT_GT(scores[0].average_precision, 90);
}

TEST_F(PublicTraining, TunesANetwork) {
  write_lamp_set("seen", 10, 1);
  write_lamp_set("unseen", 6, 2);
  const Model model =
      train::train_detector({"seen"}, {.subcategories = 2, .effort = 0.15F, .base = lamps_model()}).value;
  const auto scores = train::evaluate_detector(std::make_shared<Model>(model), {"unseen"}).value;
  EXPECT_THAT(
      scores,
      testing::AllOf(testing::SizeIs(2),
                     testing::Each(testing::Field(&train::LabelScore::average_precision, testing::Gt(90)))));
}

TEST_F(PublicTraining, RejectsAModelThatFindsNothing) {
  write_lamp_set("seen", 10, 1);
  train::Dataset dataset = train::load_training_data({{"seen"}});
  for (train::Picture& picture : dataset.pictures)
    picture.objects = {{"nothing", {static_cast<float>(picture.likeness.exact % 100), 9, 24, 24}}};
  EXPECT_THROW(train::train_detector_on(dataset, {.effort = 0.03F, .base = lamps_model()}),
               train::UselessModel);
}

TEST_F(PublicTraining, LearnsScenes) {
  write_scene_set("seen", 3, 1);
  EXPECT_THAT(train::train_scenes({"seen"}).value.labels,
              testing::ElementsAre(testing::Field(&SceneLabel::name, "patterned"),
                                   testing::Field(&SceneLabel::name, "spotted")));
}

}  // namespace
}  // namespace subcat::test
