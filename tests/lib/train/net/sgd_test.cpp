#include "train/net/sgd.h"

#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <opencv2/core.hpp>

#include "plain_network.h"

namespace subcat::test {
namespace {

// Say how red a crop is.
train::Example redness(train::Random& random) {
  const float red = random.uniform(0, 1);
  return {cv::Mat(32, 32, CV_8UC3, cv::Scalar(255 * red, random.uniform(0, 255), 9)),
          [red](std::span<const std::span<float>> heads) {
            const float error = heads[0][0] - 2 * red;
            std::fill(heads[0].begin(), heads[0].end(), 0.F);
            heads[0][0] = error;
            return error * error;
          }};
}

train::Sgd fresh_descent() {
  train::FloatNetwork network = small_network();
  add_head(network, 7, 1, 1);
  return {network, {4, 2, 32}, 5, 1};
}

float descend(train::Sgd& sgd, int until, int threads) {
  float loss = 0;
  tbb::task_arena(threads).execute([&] {
    while (sgd.steps() < until) loss = sgd.step(redness, {0.02F, 0.01F});
  });
  return loss;
}

TEST(Sgd, LearnsAndNeitherThreadsNorABreakChangeItsWeights) {
  train::Sgd whole = fresh_descent();
  EXPECT_GT(descend(whole, 1, 1), 0.5);
  EXPECT_LT(descend(whole, 100, 1), 0.05);
  train::Sgd before = fresh_descent();
  descend(before, 41, 3);
  train::Sgd after = fresh_descent();
  EXPECT_FALSE(after.restore(before.save().substr(1)));
  ASSERT_TRUE(after.restore(before.save()));
  descend(after, 100, 2);
  EXPECT_TRUE(after.save() == whole.save());
}

}  // namespace
}  // namespace subcat::test
