#include "small_set.h"

namespace subcat::test {
namespace {

using Check = SmallSet;

TEST_F(Check, CountsAndListsProblems) {
  std::filesystem::remove("set/1.png");
  EXPECT_THAT(output_of("subcat check set"),
              testing::ContainsRegex("VOC: 2 pictures.*wheel +2.*1 problem\n.*1.xml:1: .*missing"));
}

TEST_F(Check, FindsCopiesAcrossSplits) {
  write_detection_set("split/train", 4, 1);
  write_detection_set("split/val", 4, 2);
  output_of(
      "ffmpeg -v error -i split/train/2.png -vf hflip split/val/again.jpg && cp split/train/2.xml "
      "split/val/again.xml");
  EXPECT_THAT(output_of("subcat check split"),
              testing::ContainsRegex("1 problem\n.*val/again.jpg: .*near-copy of .*train/2.png"));
}

}  // namespace
}  // namespace subcat::test
