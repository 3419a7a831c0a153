#include "clips.h"

namespace subcat::test {
namespace {

class Writer : public Clips {
 protected:
  static constexpr std::array kOutputs = {"out.mp4", "out.mov", "out.mkv", "out.webm", "out.avi"};

  static void copy(const std::string& input, const std::string& output) {
    output_of(detect(fmt::format("--threshold 1 --overwrite {} -o {}", input, output)));
  }
};

TEST_F(Writer, EveryContainerGetsThePictureAndTheSound) {
  const std::array codecs = {"aac", "aac", "aac", "opus", "pcm_s16le"};
  const cv::Mat original = first_frame_of("in.mp4");
  for (size_t i = 0; i < kOutputs.size(); ++i) {
    copy("in.mp4", kOutputs[i]);
    EXPECT_EQ(probe(kOutputs[i])["streams"].at(1)["codec_name"], codecs[i]);
    EXPECT_NEAR(times_in(kOutputs[i], "a").back(), 1, 0.05) << kOutputs[i];
    EXPECT_GT(cv::PSNR(first_frame_of(kOutputs[i]), original), 34) << kOutputs[i];
  }
  const std::string last_packets = " -vn -c copy -f data - | tail -c 4000 | md5sum";
  EXPECT_EQ(output_of("ffmpeg -v error -i out.mkv -map a" + last_packets),
            output_of("ffmpeg -v error -i in.mp4 -map a" + last_packets));
}

TEST_F(Writer, AStreamWithoutTimesOrOfChangingOddSizeComesOutWhole) {
  ffmpeg(
      "-i in.mp4 -vf scale=121:81,setsar=1 a.mjpeg -vf scale=200:80,setsar=1 b.mjpeg && cat a.mjpeg b.mjpeg "
      "> in.mjpeg");
  for (const char* output : kOutputs) {
    copy("in.mjpeg", output);
    EXPECT_EQ(frames_in(output), 2 * kFrames) << output;
    EXPECT_NEAR(times_in(output).back(), 19.0 / 25, 0.002) << output;
  }
}

TEST_F(Writer, AVariableRateKeepsItsTimes) {
  ffmpeg("-i in.mp4 -an -vf 'select=lt(n\\,3)+gt(n\\,7)' -vsync vfr -bf 0 varying.mp4");
  for (const std::string output : kOutputs) {
    copy("varying.mp4", output);
    if (output == "out.avi") {
      EXPECT_NEAR(times_in(output).back(), 0.95, 0.06);
    } else {
      EXPECT_THAT(times_in(output), testing::Pointwise(testing::DoubleNear(0.002), times_in("varying.mp4")))
          << output;
    }
  }
}

TEST_F(Writer, ShortLateSoundKeepsItsPlace) {
  ffmpeg(
      "-f lavfi -i testsrc=s=32x32:r=4:d=20 -itsoffset 15 -f lavfi -i sine=d=1 -pix_fmt yuv420p -c:a aac "
      "late.mkv");
  copy("late.mkv", "late.mp4");
  for (const char* output : {"out.mp4", "out.webm", "out.avi"}) {
    copy("late.mp4", output);
    EXPECT_NEAR(times_in(output, "a").back(), 16, 0.1) << output;
  }
  // Cut before the sound begins.
  write("cut.mkv", contents("late.mkv").substr(0, contents("late.mkv").size() / 4));
  for (const char* output : {"cut.mp4", "cut.webm", "cut.avi"}) {
    const size_t held = json_lines(shell(detect("cut.mkv -o ") + output).out).size();
    EXPECT_EQ(frames_in(output), held) << output;
  }
}

}  // namespace
}  // namespace subcat::test
