#include "small_set.h"

namespace subcat::test {
namespace {

using Check = SmallSet;

TEST_F(Check, CountsAndListsProblems) {
  std::filesystem::remove("set/1.png");
  EXPECT_THAT(output_of("subcat check set"),
              testing::ContainsRegex("VOC: 2 pictures.*wheel +2.*1 problem\n.*1.xml:1: .*missing"));
}

}  // namespace
}  // namespace subcat::test
