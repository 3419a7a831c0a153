#include "clips.h"

namespace subcat::test {
namespace {

using Job = Clips;

TEST_F(Job, ChoosesAFoldersFilesByContentAndGoesOnPastBadOnes) {
  write("set/bad.png", "no picture");
  write("set/notes.txt", "text");
  write("set/.hidden.png", contents("frames/0.png"));
  write("set/photo", contents("frames/0.png"));
  write("set/more/-a b%20#.mp4", contents("in.mp4"));
  write("set/video.jpg", contents("in.mp4"));
  ffmpeg("-i in.mp4 -vn set/sound.mkv && mkfifo set/pipe.mp4");
  const Finished run = shell(detect("set gone.avi -o out"));
  EXPECT_EQ(run.status, 1);
  for (const char* wanted :
       {"bad.png: not a picture", "gone.avi: No such file", "notes.txt: not a picture or a video; skipped",
        ".hidden.png: hidden; skipped", "pipe.mp4: not a picture or a video; skipped",
        "sound.mkv: has no video; skipped"})
    EXPECT_THAT(run.err, HasSubstr(wanted));
  EXPECT_EQ(json_lines(run.out).size(), 2 * kFrames + 1);
  EXPECT_EQ(output_of("find out -type f | sort"),
            "out/more/-a b%20#.mp4\nout/photo.png\nout/video.jpg.webm\n");
}

TEST_F(Job, AFailureCostsNothingThatExistedAndLeavesNothing) {
  output_of("mkdir out && " + detect("in.mp4 -o out/a.mp4 --log out/log"));
  EXPECT_EQ(json_lines(contents("out/log")).size(), kFrames);
  const std::string state = "ls -A out; md5sum out/*";
  const std::string before = output_of(state);
  EXPECT_THAT(failure_of(detect("gone.mp4 -o out/a.mp4 --log out/log")), HasSubstr("gone.mp4"));
  EXPECT_THAT(failure_of(detect("in.mp4 -o out/a.mp4 > /dev/full")), HasSubstr("standard output"));
  EXPECT_THAT(failure_of("ulimit -f 4; " + redact("in.mp4 -o out/a.mp4")),
              HasSubstr("out/a.mp4: cannot be written: File too large"));
  failure_of("exec > >(true); wait $!; " + detect("in.mp4 -o out/a.mp4"));
  EXPECT_EQ(output_of(state), before);
}

TEST_F(Job, CtrlCKeepsAPlayablePartAndAKillLeavesNothing) {
  ffmpeg("-stream_loop 9 -i in.mp4 -c copy long.mkv && mkfifo pipe && mkdir out");
  output_of(detect("in.mp4 -o out/a.mp4"));
  const std::string finished = contents("out/a.mp4");
  // The pipe stays open, so the video cannot end before the signal.
  const auto stop = [](const char* signal) {
    return shell(fmt::format(
                     "rm -f log; {} & job=$!; exec 3<> pipe; cat long.mkv > pipe 3>&- & "
                     "until [ -s log ] || ! kill -0 $job; do sleep 0.01; done; kill -{} $job; wait $job",
                     detect("pipe -o out/a.mp4 --log log"), signal))
        .status;
  };
  EXPECT_EQ(stop("INT"), 130);
  EXPECT_EQ(frames_in("out/a.partial.mp4"), json_lines(contents("log")).size());
  EXPECT_EQ(stop("TERM"), 143);
  EXPECT_EQ(stop("KILL"), 137);
  EXPECT_EQ(output_of("ls -A out"), "a.mp4\na.partial.2.mp4\na.partial.mp4\n");
  EXPECT_TRUE(contents("out/a.mp4") == finished);
}

TEST_F(Job, ADamagedVideoIsWrittenButReplacesNothing) {
  write("cut.mp4", contents("in.mp4").substr(0, contents("in.mp4").size() * 6 / 10));
  const size_t held = json_lines(shell(detect("cut.mp4 -o a.mkv")).out).size();
  EXPECT_EQ(frames_in("a.mkv"), held);
  output_of(detect("in.mp4 -o a.mkv"));
  EXPECT_THAT(failure_of(detect("cut.mp4 -o a.mkv")), HasSubstr("a.partial.mkv"));
  EXPECT_EQ(frames_in("a.mkv"), kFrames);
}

}  // namespace
}  // namespace subcat::test
