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
  EXPECT_EQ(lines.back()["zone_details"]["right"]["labels"]["wheel"], 1);
  Json totals = lines.back();
  totals.erase("zone_details");
  EXPECT_EQ(
      totals,
      Json::parse(
          R"({"lines": {"a \"door\"": {"forward": 2, "backward": 0, "labels": {"house": {"forward": 0, "backward": 0}, "wheel": {"forward": 2, "backward": 0}}}}, "zones": {"left": 0, "right": 1}})"));
}

TEST_F(Count, WritesATableAPreviewAHeatmapAndSnapshots) {
  write("shots/mine.track.jpg", "not ours");
  const std::string command =
      "subcat count in.mp4 --model m.subcat --label wheel --line '=1+1:110,0%,110,100%' --zone "
      "'007:0,0,80,0,80,160,0,160' "
      "--name '../door' --csv t.csv --every 1s --preview p.png --heatmap h.png --snapshots shots "
      "--snapshots-mb 0.02";
  EXPECT_EQ(json_lines(output_of(command)).at(0)["camera"], "../door");
  EXPECT_THAT(contents("t.csv"),
              testing::MatchesRegex("\xEF\xBB\xBFstart,end,[a-z_,]*\n"
                                    R"(00:00:00,00:00:01,"../door",line,"'=1\+1","wheel",1,0,,,,,1)"
                                    "\n"
                                    R"(00:00:00,00:00:01,"../door",zone,"'007","wheel",,,1,1,0.[23],1,1)"
                                    "\n"));
  const cv::Vec3b on_line = cv::imread("p.png").at<cv::Vec3b>(140, 110);
  EXPECT_GT(on_line[2], on_line[0] + 100);
  const cv::Mat heat = cv::imread("h.png");
  EXPECT_GT(cv::norm(heat.row(72), first_frame_of("in.mp4").row(72)),
            10 * cv::norm(heat.row(150), first_frame_of("in.mp4").row(150)));
  for (int i = 0; i < 5; ++i) output_of(command);
  const std::string saved = output_of("ls shots");
  EXPECT_THAT(saved, testing::AllOf(HasSubstr("___door_0000"), HasSubstr("mine.track.jpg")));
  EXPECT_LT(std::ranges::count(saved, '\n'), 6);
  EXPECT_THAT(failure_of("subcat count in.mp4 --model m.subcat --line a:500,0,500,9"),
              HasSubstr("in.mp4: \"a\" lies wholly outside"));
  EXPECT_THAT(failure_of("subcat count in.mp4 --model m.subcat --line a:5,0,5,9 --csv in.mp4"),
              HasSubstr("in.mp4"));
  EXPECT_EQ(frames_in("in.mp4"), kFrames);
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
  EXPECT_THAT(failure_of("subcat count in.mp4 --name hall --line hal/door:9,0,9,99"),
              HasSubstr("the cameras are: hall"));
}

}  // namespace
}  // namespace subcat::test
