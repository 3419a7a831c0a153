#include "clips.h"
#include "subcat/model.h"

namespace subcat::test {
namespace {

using OutputGuard = Clips;

TEST_F(OutputGuard, AnInputIsRefusedByAnyName) {
  write_detection_set("set", 3, 2);
  write("set/classes.txt", "wheel");
  write("groups.csv", "a,b");
  output_of(
      "ln in.mp4 hard.mp4 && ln -s in.mp4 soft.mp4 && ln set/0.xml boxes && ln -s m.subcat link.subcat");
  const std::string sums = "find . -type f | sort | xargs md5sum";
  const std::string before = output_of(sums);
  for (const std::string& command :
       {detect("in.mp4 -o hard.mp4 --overwrite"), detect("in.mp4 --log soft.mp4"),
        detect("in.mp4 --log m.subcat"), detect("in.mp4 >> in.mp4"),
        detect("in.mp4 -o new.mp4 --log frames/../new.mp4"), redact("frames -o frames --overwrite"),
        redact("in.mp4 -o ."), redact("frames/0.png set/0.png -o out")}) {
    EXPECT_THAT(failure_of(command), HasSubstr("would overwrite")) << command;
  }
  for (const std::string command :
       {"train set -o set/classes.txt", "train --from m.subcat --negatives in.mp4 -o link.subcat",
        "train --from m.subcat --negatives in.mp4 -o hard.mp4",
        "train-scene set --groups groups.csv -o groups.csv", "calibrate set --model m.subcat -o link.subcat",
        "merge link.subcat -o m.subcat", "eval set --model m.subcat --html set/1.xml",
        "inspect m.subcat --html ./m.subcat"}) {
    EXPECT_THAT(failure_of("subcat " + command), HasSubstr("would overwrite")) << command;
  }
  EXPECT_THAT(failure_of("subcat train set -o boxes"), HasSubstr("is not replaced"));
  EXPECT_EQ(output_of(sums), before);
}

TEST_F(OutputGuard, OnlyWhatSubcatWroteIsReplacedUnasked) {
  for (const std::string name : {"a.avi", "a.mkv", "a.mov", "a.mp4", "a.webm", "a.bmp", "a.jpg", "a.png",
                                 "a.ppm", "a.tif", "a.webp"}) {
    const bool picture = name != "a.webm" && name != "a.avi" && name[2] != 'm';
    const std::string input = picture ? "frames/0.png" : "in.mp4";
    ffmpeg(fmt::format("-i {} -t 0.2 -metadata title=subcat {}", input, name));
    const std::string theirs = contents(name);
    const std::string command = detect(fmt::format("{} -o {}", input, name));
    EXPECT_THAT(failure_of(command), HasSubstr("--overwrite"));
    EXPECT_TRUE(contents(name) == theirs);
    output_of(fmt::format("{0} --overwrite && {0}", command));
    EXPECT_EQ(frames_in(name), picture ? 1 : kFrames);
  }
}

TEST_F(OutputGuard, AModelWhoseBytesHoldStartCodesIsNoVideo) {
  ffmpeg("-i in.mp4 raw.h264");
  write("old.subcat", contents("m.subcat").substr(0, 200) + contents("raw.h264"));
  output_of("subcat merge m.subcat -o old.subcat");
  EXPECT_THAT(failure_of("subcat merge m.subcat -o raw.h264"), HasSubstr("is a picture or video"));
}

TEST_F(OutputGuard, NoDocumentReplacesAPictureOrVideo) {
  for (const std::string& command :
       {detect("frames/0.png --log in.mp4"), std::string("subcat merge m.subcat -o frames/0.png")})
    EXPECT_THAT(failure_of(command), HasSubstr("is a picture or video"));
}

TEST_F(OutputGuard, NoOutputReplacesAFileOfAnotherKind) {
  write_detection_set("set", 3, 2);
  write("notes.txt", "Mine");
  write("other.subcat", contents(lamps_model()));
  for (const std::string& command :
       {detect("in.mp4 --log "), redact("in.mp4 -o out.mp4 --review "),
        std::string("subcat count in.mp4 --model m.subcat --line a:9,0,9,99 --csv "),
        std::string("subcat inspect m.subcat --html ")}) {
    EXPECT_THAT(failure_of(command + "other.subcat"), HasSubstr("is a model")) << command;
    EXPECT_THAT(failure_of(command + "notes.txt"), HasSubstr("another kind")) << command;
    output_of(fmt::format("rm -f own && {0} own && {0} own", command));
  }
  EXPECT_THAT(failure_of(detect("in.mp4 --overwrite --log other.subcat")), HasSubstr("is a model"));
  EXPECT_THAT(error_of([] { save_model(*load_model("m.subcat"), "notes.txt"); }), HasSubstr("another kind"));
  EXPECT_EQ(contents("notes.txt"), "Mine");
  EXPECT_TRUE(contents("other.subcat") == contents(lamps_model()));
}

}  // namespace
}  // namespace subcat::test
