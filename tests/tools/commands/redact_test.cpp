#include "clips.h"
#include "subcat/model.h"

namespace subcat::test {
namespace {

using Redact = Clips;

bool is_black(const cv::Mat& picture, const Box& box) {
  return cv::norm(picture(cv::Rect2f(box.x, box.y, box.width, box.height)), cv::NORM_INF) < 12;
}

TEST_F(Redact, HidesTheObjectInEveryFrameByEveryMethod) {
  for (const std::string method : {"pixelate", "blur", "fill"}) {
    output_of(redact("in.mp4 -o out.mp4 --method " + method));
    const std::vector<Json> records = json_lines(output_of(detect("out.mp4")));
    EXPECT_EQ(records.size(), kFrames);
    for (const Json& record : records) EXPECT_THAT(record["objects"], testing::IsEmpty()) << method;
    EXPECT_EQ(is_black(first_frame_of("out.mp4"), wheel_at(0)), method == "fill");
  }
}

TEST_F(Redact, HidesAnObjectBeforeItIsFirstFoundAndWhileItIsMissed) {
  for (const int missed : {0, 1, 5})
    cv::imwrite(fmt::format("frames/{}.png", missed), clutter({240, 160}, 77));
  ffmpeg("-r 10 -i frames/%d.png -pix_fmt yuv420p gaps.mp4");
  const Finished run =
      shell(redact("gaps.mp4 -o out.mp4 --label wheel --method fill --review 'a page.html'"));
  EXPECT_THAT(run.err, HasSubstr("Hid 1 wheel."));
  ffmpeg("-i out.mp4 -start_number 0 out%d.png");
  for (int i = 0; i < kFrames; ++i)
    EXPECT_TRUE(is_black(cv::imread(fmt::format("out{}.png", i)), wheel_at(i))) << i;

  output_of("grep -o 'base64,[^\"]*' 'a page.html' | head -n 1 | cut -c 8- | base64 -d > shown.jpg");
  EXPECT_LT(cv::mean(cv::imread("shown.jpg")(cv::Rect(0, 60, 240, 20)))[0],
            0.75 * cv::mean(cv::imread("frames/3.png")(cv::Rect(0, 60, 240, 20)))[0]);
  EXPECT_THAT(contents("a page.html"), testing::Not(HasSubstr("gaps")));
}

TEST_F(Redact, HidesAnyNumberOfObjectsThatAreSmallForTheFrame) {
  cv::Mat picture(1200, 960, CV_8U, 128);
  cv::repeat(wheel_picture({80, 80}, {8, 8, 64, 64}), 10, 12).copyTo(picture.rowRange(0, 800));
  cv::imwrite("crowd.png", picture);
  output_of(redact("crowd.png -o out.png --label wheel --method fill"));
  const cv::Mat out = cv::imread("out.png");
  for (int i = 0; i < 120; ++i) {
    const cv::Point2f corner = cv::Point(i % 12, i / 12) * 80;
    EXPECT_TRUE(is_black(out, {corner.x + 8, corner.y + 8, 64, 64})) << i;
  }
  EXPECT_EQ(out.at<cv::Vec3b>(1100, 400)[0], 128);
}

TEST_F(Redact, TakesEachLabelFromTheModelThatHasIt) {
  const auto both = load_model("m.subcat");
  save_model(Model{{both->mixtures[0]}}, "house.subcat");
  save_model(Model{{both->mixtures[1]}}, "wheel.subcat");
  const Box wheel = {20, 40, 64, 64};
  const Box house = {220, 40, 80, 64};
  cv::Mat picture = wheel_picture({320, 160}, wheel);
  draw_object(picture, "house", house);
  cv::imwrite("two.png", picture);
  const std::string command =
      "subcat redact two.png -o out.png --method fill --model house.subcat --model wheel.subcat";
  output_of(command);
  EXPECT_TRUE(is_black(cv::imread("out.png"), wheel) && is_black(cv::imread("out.png"), house));
  output_of(command + " --label wheel");
  EXPECT_TRUE(is_black(cv::imread("out.png"), wheel) && !is_black(cv::imread("out.png"), house));
  EXPECT_THAT(failure_of(command + " --label wheel --label cat"), HasSubstr("\"cat\""));
}

TEST_F(Redact, KeepsOnlyPicturesAndSound) {
  write("s.srt", "1\n00:00:00,000 --> 00:00:01,000\nSecret\n");
  const std::string tags =
      " -metadata title=Secret -metadata:s:a artist=Secret -metadata location=+48.8584+002.2945/ ";
  ffmpeg("-i in.mp4 -i s.srt -c copy -c:s mov_text -timecode 01:00:00:00" + tags + "a.mov");
  ffmpeg("-i in.mp4 -c:a libvorbis" + tags + "b.ogv -c:a libopus" + tags + "c.ogv");
  for (const auto& [input, output] : {std::pair("a.mov", "a.mp4"), {"b.ogv", "b.webm"}, {"c.ogv", "c.mkv"}}) {
    ASSERT_THAT(contents(input), HasSubstr("Secret"));
    output_of(redact(fmt::format("{} -o {}", input, output)));
    EXPECT_EQ(contents(output).find("Secret"), std::string::npos) << output;
    const Json file = probe(output);
    EXPECT_EQ(file["streams"].size(), 2);
    EXPECT_EQ(file["streams"].at(1)["codec_name"], probe(input)["streams"].at(1)["codec_name"]);
    EXPECT_THAT(file.dump(), testing::Not(HasSubstr("48.85")));
  }
  output_of(redact("a.mov -o quiet.mp4 --no-audio"));
  EXPECT_EQ(probe("quiet.mp4")["streams"].size(), 1);
}

TEST_F(Redact, TurnsAPhotoUprightAndDropsItsExif) {
  using namespace std::string_literals;
  ffmpeg("-i frames/0.png -vf transpose=cclock -q:v 2 turned.jpg");
  const std::string exif =
      "\xFF\xE1\0\x28"
      "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0Secret"s;
  write("photo.jpg", contents("turned.jpg").insert(2, exif));
  output_of(redact("photo.jpg -o out.jpg --method fill"));
  EXPECT_TRUE(is_black(cv::imread("out.jpg", cv::IMREAD_IGNORE_ORIENTATION), wheel_at(0)));
  for (const char* text : {"Exif", "Secret"}) EXPECT_EQ(contents("out.jpg").find(text), std::string::npos);
}

}  // namespace
}  // namespace subcat::test
