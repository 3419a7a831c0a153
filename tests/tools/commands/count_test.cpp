#include "clips.h"

namespace subcat::test {
namespace {

using Count = Clips;

TEST_F(Count, PrintsEachEventAndThenTheTotals) {
  const std::vector<Json> lines =
      json_lines(output_of("subcat count in.mp4 in.mp4 --model m.subcat --line 'a \"door\":110,0,110,160' "
                           "--zone left:0,0,80,0,80,160,0,160 --zone right:150,0,240,0,240,160,150,160"));
  std::vector<std::string> events;
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    events.push_back(lines[i].value("event", "") + " " +
                     lines[i].value("zone", lines[i].value("direction", "")));
    EXPECT_EQ(lines[i]["label"], "wheel");
    EXPECT_EQ(lines[i]["track"], 1);
  }
  ASSERT_EQ(events.size(), 8);
  events.resize(4);
  EXPECT_THAT(events, testing::ElementsAre("enter left", "leave left", "cross forward", "enter right"));
  EXPECT_EQ(
      lines.back(),
      Json::parse(
          R"({"lines": {"a \"door\"": {"forward": 2, "backward": 0, "labels": {"house": {"forward": 0, "backward": 0}, "wheel": {"forward": 2, "backward": 0}}}}, "zones": {"left": 0, "right": 1}})"));
}

TEST_F(Count, HasNoCap) {
  cv::imwrite("crowd.png", cv::repeat(wheel_picture({80, 80}, {8, 8, 64, 64}), 5, 24));
  const auto lines =
      json_lines(output_of("subcat count crowd.png --model m.subcat --label wheel --min-height 56 "
                           "--max-height 72 --zone all:0,0,1920,0,1920,400,0,400"));
  EXPECT_EQ(lines.back()["zones"]["all"], 120);
}

TEST_F(Count, NamesAMissingOrBadLine) {
  EXPECT_THAT(failure_of("subcat count in.mp4"), HasSubstr("--line"));
  EXPECT_THAT(failure_of("subcat count in.mp4 --line door:1,2,3"), HasSubstr("door:1,2,3"));
}

}  // namespace
}  // namespace subcat::test
