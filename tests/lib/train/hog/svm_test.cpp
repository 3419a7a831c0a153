#include <dlib/optimization/optimization_oca.h>

#include <Eigen/Core>

#include "train/common/random.h"
#include "train/hog/sample_cache.h"
#include "train/hog/svm.h"
#include "workspace.h"

namespace subcat::test {
namespace {

using Column = dlib::matrix<double, 0, 1>;

// Equation 1 with the squared hinge. The last weight is the bias, scaled so that it is all but free.
class PlainSvm : public dlib::oca_problem<Column> {
 public:
  static constexpr double kBiasScale = 30;

  explicit PlainSvm(const std::vector<train::Sample>& samples) : samples_(samples) {}
  double get_c() const override { return 1; }
  long get_num_dimensions() const override { return kChannels + 1; }

  bool optimization_status(double objective, double gap, double /*risk*/, double /*risk_gap*/,
                           unsigned long /*planes*/, unsigned long rounds) const override {
    return gap < 1e-4 * objective || rounds > 3000;
  }

  void get_risk(Column& weights, double& risk, Column& slope) const override {
    risk = 0;
    slope = dlib::zeros_matrix(weights);
    for (const train::Sample& sample : samples_) {
      Column x = dlib::uniform_matrix<double>(kChannels + 1, 1, kBiasScale);
      for (int i = 0; i < kChannels; ++i) x(i) = sample.cells[i] / double{kFeatureScale};
      x *= sample.positive ? 1 : -1;
      const double shortfall = std::max(1 - dlib::dot(weights, x), 0.0);
      risk += sample.cost * shortfall * shortfall / 2;
      slope -= sample.cost * shortfall * x;
    }
  }

 private:
  const std::vector<train::Sample>& samples_;
};

train::Sample draw_sample(train::Random& random, bool positive, int separation) {
  train::Sample sample{
      .key = random.between(0, INT_MAX), .positive = positive, .cost = positive ? 0.9F : 0.3F};
  for (int c = 0; c < kChannels; ++c)
    sample.cells.push_back(random.between(0, 80) + (positive && c < 6 ? separation : 0));
  for (const uint8_t value : sample.cells)
    sample.squared_length += std::pow(static_cast<float>(value) / kFeatureScale, 2.F);
  return sample;
}

TEST(SampleCache, ASmallCacheLearnsNearlyWhatAnUnboundedOneDoes) {
  const auto learn = [](size_t negatives) {
    train::Random random{3};
    train::SampleCache cache({std::vector<float>(kChannels)},
                             negatives * (kChannels + 2 * sizeof(train::Sample)));
    std::vector<train::Sample> positives(200);
    for (train::Sample& sample : positives) sample = draw_sample(random, true, 20);
    cache.replace_positives(positives);
    for (int i = 0; i < 3000; ++i) {
      cache.add_negative(draw_sample(random, false, 0));
      if (cache.needs_solving()) cache.solve();
    }
    cache.solve();
    EXPECT_LE(cache.negative_count(), negatives);
    return Eigen::VectorXf(Eigen::Map<const Eigen::VectorXf>(cache.weights().cells.data(), kChannels));
  };
  const Eigen::VectorXf wanted = learn(10000);
  EXPECT_LT((learn(900) - wanted).norm(), 0.3 * wanted.norm());
}

TEST(SampleCache, AsksToBeSolvedLongBeforeAmpleMemoryFills) {
  train::Random random{4};
  train::SampleCache cache({std::vector<float>(kChannels)}, size_t{1} << 34);
  cache.replace_positives({draw_sample(random, true, 20)});
  for (int round = 0; round < 2; ++round) {
    int added = 0;
    for (; added < 20000 && !cache.needs_solving(); ++added)
      cache.add_negative(draw_sample(random, false, 0));
    EXPECT_GT(added, 1000);
    EXPECT_LT(added, 5000);
    cache.solve();
  }
}

TEST(SampleCache, KeepsNoNegativesForATemplateWithoutPositives) {
  train::Random random{5};
  train::SampleCache cache({std::vector<float>(kChannels)}, 0);
  for (int i = 0; i < 1000; ++i) {
    cache.add_negative(draw_sample(random, false, 0));
    if (cache.needs_solving()) cache.solve();
    ASSERT_LE(cache.negative_count(), 50);
  }
  cache.solve();
  EXPECT_EQ(cache.negative_count(), 0);
}

TEST(Svm, ReachesTheObjectiveOfDlibsOca) {
  train::Random random{1};
  std::vector<train::Sample> samples(300);
  std::vector<const train::Sample*> pointers;
  for (train::Sample& sample : samples) {
    sample = draw_sample(random, pointers.size() % 5 == 0, 35);
    pointers.push_back(&sample);
  }
  const PlainSvm problem(samples);
  Column wanted;
  dlib::oca solver;
  solver.set_inactive_plane_threshold(100);
  const double best = solver(problem, wanted);

  const train::Weights weights = train::solve_svm(pointers, 0).weights;
  Column found = dlib::uniform_matrix<double>(kChannels + 1, 1, weights.bias / PlainSvm::kBiasScale);
  std::copy(weights.cells.begin(), weights.cells.end(), found.begin());
  double risk = 0;
  Column slope;
  problem.get_risk(found, risk, slope);
  EXPECT_NEAR(dlib::length_squared(found) / 2 + risk, best, 0.01 * best);
}

}  // namespace
}  // namespace subcat::test
