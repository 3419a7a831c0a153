#include "clips.h"

namespace subcat::test {
namespace {

using Reader = Clips;

TEST_F(Reader, GivesThePictureAsAPlayerShowsIt) {
  for (const auto& [degrees, filter] :
       {std::pair(90, "transpose=clock"), {180, "hflip,vflip"}, {270, "transpose=cclock"}}) {
    ffmpeg(fmt::format("-i in.mp4 -vf {} -preset ultrafast a.mp4", filter));
    // The first way is that of FFmpeg 6 and later.
    ffmpeg(
        fmt::format("-display_rotation {0} -i a.mp4 -c copy a.mov || ffmpeg -y -i a.mp4 -c copy "
                    "-metadata:s:v rotate={0} a.mov",
                    degrees));
    expect_rolling_wheel("a.mov");
  }
  ffmpeg("-i in.mp4 -vf scale=120:160,setsar=2 -preset ultrafast narrow.mp4");
  expect_rolling_wheel("narrow.mp4");
}

TEST_F(Reader, ReadsEachFormatWholeAndReportsItCutShort) {
  for (const std::string name :
       {"a.avi", "a.flv", "a.gif", "a.mjpeg", "a.mkv", "a.mp4", "a.ogv", "a.ts", "a.webm", "a.y4m"}) {
    ffmpeg("-i in.mp4 -an -q:v 5 -g 2 -movflags faststart " + name);
    expect_rolling_wheel(name);
    output_of(fmt::format("truncate -s {} {}", contents(name).size() * 6 / 10 | 1, name));
    const Finished run = shell(detect(name));
    EXPECT_EQ(run.status, 1) << name;
    EXPECT_THAT(run.err, HasSubstr(name + ": the file is"));
    EXPECT_THAT(json_lines(run.out).size(), testing::AllOf(testing::Gt(0), testing::Lt(kFrames))) << name;
  }
}

TEST_F(Reader, ReportsDamageInTheMiddle) {
  ffmpeg("-i in.mp4 -c copy a.mkv -c copy a.ts -c copy a.mp4 -c:v mjpeg -an a.avi");
  for (const std::string name : {"a.mkv", "a.ts", "a.mp4", "a.avi"}) {
    std::string bytes = contents(name);
    std::fill_n(bytes.begin() + std::ssize(bytes) / 2, bytes.size() / 5, '\0');
    write(name, bytes);
    const Finished run = shell(detect(name));
    EXPECT_EQ(run.status, 1) << name;
    EXPECT_THAT(run.err, HasSubstr("damaged"));
    EXPECT_NE(run.out, "");
  }
}

TEST_F(Reader, ReorderedFramesWithoutAnEditListAllCome) {
  ffmpeg("-i in.mp4 -an -x264-params bframes=2:b-adapt=0 -use_editlist 0 a.mp4");
  expect_rolling_wheel("a.mp4");
}

TEST_F(Reader, ReadsAPipe) {
  expect_rolling_wheel("<(cat in.mp4)");
  EXPECT_THAT(failure_of(detect("<(head -c $(($(stat -c %s in.mp4) / 3)) in.mp4)")), HasSubstr("truncated"));
}

TEST_F(Reader, TimesArePositionsInTheFile) {
  ffmpeg("-ss 0.3 -i in.mp4 -c copy edited.mp4");
  EXPECT_EQ(json_lines(output_of(detect("edited.mp4"))).at(0)["pts"], 0);
  ffmpeg("-i in.mp4 -vf 'select=lt(n\\,2)+gt(n\\,6)' -vsync vfr a.gif");
  EXPECT_EQ(output_of(detect("a.gif") + " | jq '.pts + 0' | xargs"), "0 0.1 0.7 0.8 0.9\n");
}

TEST_F(Reader, SaysWhatElseAFileIs) {
  write("empty.mp4", "");
  write("text.avi", "This is no video at all, but a sentence.");
  ffmpeg("-i in.mp4 -vn a.m4a");
  const std::string errors = failure_of(detect("empty.mp4 text.avi a.m4a /dev/null"));
  for (const char* wanted :
       {"empty.mp4: is empty", "text.avi: not a video", "a.m4a: has no video", "/dev/null: not a file"})
    EXPECT_THAT(errors, HasSubstr(wanted));
}

}  // namespace
}  // namespace subcat::test
