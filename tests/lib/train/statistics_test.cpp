#include "eval/sigmoid_fit.h"
#include "subcat/precision_recall.h"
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

TEST(SigmoidFit, RecoversAKnownCurveAndAlwaysIncreases) {
  const Sigmoid wanted{-4, 1.5F};
  std::vector<train::ScoredTarget> rising;
  std::vector<train::ScoredTarget> falling;
  for (int i = -100; i <= 100; ++i) {
    const float score = static_cast<float>(i) / 50;
    rising.push_back({score, wanted(score)});
    falling.push_back({score, wanted(-score)});
  }
  const Sigmoid found = train::fit_sigmoid(rising, {}, 1e-3);
  EXPECT_NEAR(found.a, wanted.a, 0.02);
  EXPECT_NEAR(found.b, wanted.b, 0.02);
  EXPECT_LT(train::fit_sigmoid(falling, {}, 1e-3).a, 0);
  EXPECT_EQ(train::fit_sigmoid({}, wanted, 1), wanted);
}

}  // namespace
}  // namespace subcat::test
