#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "video/timeline.h"

namespace subcat::test {
namespace {

// In milliseconds, for frames that last 100; -1 for no timestamp.
std::vector<int64_t> placed(std::vector<int64_t> stamps) {
  constexpr int64_t kMillisecond = 1'000'000;
  tool::Timeline timeline;
  for (int64_t& stamp : stamps)
    stamp =
        timeline.place(stamp < 0 ? std::nullopt : std::optional(stamp * kMillisecond), 100 * kMillisecond) /
        kMillisecond;
  return stamps;
}

TEST(Timeline, FillsInMissingAndRepeatedTimes) {
  EXPECT_THAT(placed({-1, -1, 500, 500, 500}), testing::ElementsAre(0, 100, 500, 600, 700));
}

TEST(Timeline, CatchesUpAfterASmallStepBack) {
  EXPECT_THAT(placed({0, 300, 200, 300, 400}), testing::ElementsAre(0, 300, 301, 302, 400));
}

TEST(Timeline, GoesOnAfterALargeStepBack) {
  EXPECT_THAT(placed({5000, 5100, 0, 200}), testing::ElementsAre(5000, 5100, 5200, 5400));
}

}  // namespace
}  // namespace subcat::test
