// The trainer does not include all that it uses.
#include <dlib/svm/multiclass_tools.h>
#include <dlib/svm/svm_multiclass_linear_trainer.h>

#include "train/common/random.h"
#include "train/scene/methods.h"
#include "train/scene/scene_evaluation.h"
#include "workspace.h"

namespace subcat::test {
namespace {

TEST(StructuralSvm, MatchesDlibsOwnMulticlassTrainer) {
  using Point = dlib::matrix<double, 0, 1>;
  constexpr int kPoints = 90;
  constexpr float kCost = 0.5F;
  train::Random random{2};
  train::Examples examples{.points = Eigen::MatrixXf(4, kPoints), .label_count = 3};
  std::vector<Point> points;
  std::vector<int> truth;
  for (int i = 0; i < kPoints; ++i) {
    truth.push_back(i % 3);
    examples.labels.push_back({i % 3});
    for (int d = 0; d < 3; ++d) examples.points(d, i) = random.uniform(-1, 1) + (d == i % 3 ? 1.F : 0.F);
    examples.points(3, i) = -1;  // dlib's bias feature.
    std::copy_n(&examples.points(0, i), 3, points.emplace_back(3).begin());
  }
  const std::vector<int> first = {0, 1, 2, 3};
  const train::Risk risk(examples.points, first, {0, kCost}, train::structural_loss(examples, first, truth));
  const Eigen::MatrixXf found = train::minimize_with_oca(risk, Eigen::MatrixXf::Zero(4, 3), 1e-5);

  dlib::svm_multiclass_linear_trainer<dlib::linear_kernel<Point>, int> trainer;
  trainer.set_c(kCost * kPoints);  // Its risk is a mean.
  trainer.set_epsilon(1e-5);
  trainer.set_num_threads(0);
  const auto wanted = trainer.train(points, truth);
  for (int i = 0; i < 9; ++i) EXPECT_NEAR(found(i % 3, i / 3), wanted.weights(i / 3, i % 3), 0.05);
}

TEST(SceneEvaluation, AveragesOverLabelsAndNotPictures) {
  Eigen::MatrixXf confidences(2, 4);
  confidences << 0.9F, 0.8F, 0.7F, 0.6F, 0.1F, 0.2F, 0.3F, 0.4F;
  const train::SceneEvaluation result = train::evaluate_scenes(confidences, {{0}, {0}, {0}, {1}});
  EXPECT_EQ(result.mean_accuracy(), 50);
  EXPECT_EQ(result.mean_average_precision(), 100);
  EXPECT_EQ(result.confusion[1][0], 1);
}

}  // namespace
}  // namespace subcat::test
