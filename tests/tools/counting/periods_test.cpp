#include "counting/periods.h"

#include "workspace.h"

namespace subcat::test {
namespace {

TEST(Periods, FollowTheLocalClockThroughItsChanges) {
  constexpr int64_t kHour = 3600;
  constexpr int64_t kSpring = 1'711'846'800;  // When the clocks changed in 2024.
  constexpr int64_t kAutumn = 1'729'990'800;
  g_setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", TRUE);
  for (const int64_t offset : {-kHour, int64_t{0}, 9 * kHour}) {
    EXPECT_EQ(tool::local_period(kSpring + offset, 24 * kHour),
              std::pair(kSpring - 2 * kHour, kSpring + 21 * kHour));
    EXPECT_EQ(tool::local_period(kAutumn + offset, 24 * kHour),
              std::pair(kAutumn - 3 * kHour, kAutumn + 22 * kHour));
  }
  EXPECT_EQ(tool::local_period(kAutumn - 1, kHour), std::pair(kAutumn - kHour, kAutumn));
  EXPECT_EQ(tool::local_period(kAutumn, kHour), std::pair(kAutumn, kAutumn + kHour));
  g_unsetenv("TZ");
}

}  // namespace
}  // namespace subcat::test
