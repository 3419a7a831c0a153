#include "eval/label_boxes.h"
#include "workspace.h"

namespace subcat::test {
namespace {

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

}  // namespace
}  // namespace subcat::test
