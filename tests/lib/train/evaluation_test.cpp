#include "train/detect/label_boxes.h"
#include "train/precision_recall.h"
#include "train/scene/scene_evaluation.h"
#include "workspace.h"

namespace subcat::test {
namespace {

TEST(AveragePrecision, MatchesAWorkedExample) {
  const auto curve =
      train::precision_recall({{0.9F, true}, {0.8F, false}, {0.7F, false}, {0.6F, true}, {0.5F, true}}, 4);
  EXPECT_NEAR(train::average_precision(curve), 100 * (1 + 0.6 + 0.6) / 4, 1e-9);
  EXPECT_NEAR(train::eleven_point_precision(curve), 100 * (3 * 1 + 5 * 0.6) / 11, 1e-9);
  EXPECT_EQ(train::point_at(curve, 0.55F).recall, 0.5);
}

TEST(LabelBoxes, FollowsPascalsProtocol) {
  const Box easy{0, 0, 50, 50};
  const Box difficult{100, 0, 50, 50};
  const Box other{200, 0, 50, 50};
  const train::Picture picture{.objects = {{"cat", easy}, {"cat", difficult, true}, {"dog", other}}};
  const train::LabelBoxes truth(picture, "cat");
  std::vector<train::Verdict> verdicts;
  for (const auto& judgement : truth.judge(std::array{Box{20, 0, 50, 50}, easy, easy, difficult, other}))
    verdicts.push_back(judgement.verdict);
  using enum train::Verdict;
  EXPECT_THAT(verdicts, testing::ElementsAre(kWrong, kRight, kWrong, kIgnored, kWrong));
  EXPECT_FALSE(truth.is_negative(difficult));
  EXPECT_TRUE(truth.is_negative(other));
}

TEST(SceneEvaluation, AveragesOverLabelsAndNotPictures) {
  Eigen::MatrixXf confidences(2, 4);
  confidences << 0.9F, 0.8F, 0.7F, 0.6F, 0.1F, 0.2F, 0.3F, 0.4F;
  const train::SceneEvaluation result = train::evaluate_scenes(confidences, {{0}, {0}, {0}, {1}});
  EXPECT_EQ(result.mean_accuracy(), 50);
  EXPECT_EQ(result.mean_average_precision(), 100);
  EXPECT_EQ(result.confusion(1, 0), 1);
}

}  // namespace
}  // namespace subcat::test
