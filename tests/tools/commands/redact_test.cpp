#include <lcms2.h>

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

TEST_F(Redact, HidingStopsAtACut) {
  for (const int i : {0, 1, 2, 7, 8, 9}) cv::imwrite(fmt::format("frames/{}.png", i), clutter({240, 160}, 5));
  ffmpeg("-r 10 -i frames/%d.png -pix_fmt yuv420p shots.mp4");
  output_of(redact("shots.mp4 -o out.mp4 --label wheel --method fill"));
  ffmpeg("-i out.mp4 -start_number 0 out%d.png");
  for (const int i : {2, 3, 6, 7})
    EXPECT_EQ(is_black(cv::imread(fmt::format("out{}.png", i)), wheel_at(i)), i == 3 || i == 6) << i;
}

TEST_F(Redact, WhatAnAlphaChannelHidesStaysHidden) {
  const std::string half_hidden =
      "-i in.mp4 -an -vf \"format=rgba,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='255*lt(X,160)'\" ";
  for (const auto& [input, output] : {std::pair<std::string, std::string>("-frames:v 1 a.png", "out.jpg"),
                                      {"-frames:v 1 a.tif", "out.png"},
                                      {"-frames:v 1 -pix_fmt ya8 grey.tif", "out.png"},
                                      {"-frames:v 1 -lossless 1 a.webp", "out.png"},
                                      {"-c:v qtrle a.mov", "out.mp4"},
                                      {"-pix_fmt yuva420p -auto-alt-ref 0 a.webm", "out.mp4"}}) {
    ffmpeg(half_hidden + input);
    output_of(redact(input.substr(input.rfind(' ')) + " -o " + output));
    cv::Scalar mean, spread;
    cv::meanStdDev(first_frame_of(output).colRange(200, 240).rowRange(130, 160), mean, spread);
    EXPECT_LT(spread[0], 1) << input;
  }
}

TEST_F(Redact, KeepsAndRedactsEveryVideoTrackButNoCover) {
  ffmpeg("-i frames/0.png -i in.mp4 -map 0 -map 1 -map 1:v -c copy -disposition:v:0 attached_pic two.mp4");
  output_of(redact("two.mp4 -o out.mp4 --method fill"));
  EXPECT_EQ(probe("out.mp4")["streams"].size(), 3);
  for (const int track : {0, 1}) {
    ffmpeg(fmt::format("-i out.mp4 -map 0:v:{} -c copy track.mp4", track));
    EXPECT_EQ(frames_in("track.mp4"), kFrames);
    EXPECT_TRUE(is_black(first_frame_of("track.mp4"), wheel_at(0)));
  }
}

TEST_F(Redact, KeepsPagesAndAnimationFramesOrNamesThem) {
  cv::imwritemulti("pages.tif", std::vector{cv::imread("frames/0.png"), cv::imread("frames/9.png")});
  output_of(redact("pages.tif -o out.tif --method fill"));
  std::vector<cv::Mat> pages;
  cv::imreadmulti("out.tif", pages);
  ASSERT_EQ(pages.size(), 2);
  EXPECT_TRUE(is_black(pages[0], wheel_at(0)) && is_black(pages[1], wheel_at(9)));
  EXPECT_THAT(failure_of(redact("pages.tif -o out.png")), HasSubstr("pages"));
  ffmpeg("-i in.mp4 -f apng moving.png moving.webp");
  output_of(redact("moving.png -o out.mp4"));
  EXPECT_EQ(frames_in("out.mp4"), kFrames);
  EXPECT_THAT(failure_of(redact("moving.webp -o out.webp")), HasSubstr("animat"));
}

TEST_F(Redact, KeepsSoundThatTheContainerCannotHoldAsItIs) {
  ffmpeg("-i in.mp4 -c:a pcm_s16be -ar 48000 -f vob a.mpg -c:v copy -c:a pcm_mulaw -ar 8000 a.avi");
  for (const std::string input : {"a.mpg", "a.avi"}) {
    output_of(redact(input + " -o out.mp4"));
    EXPECT_NEAR(times_in("out.mp4", "a").back(), 1, 0.2) << input;
  }
}

TEST_F(Redact, KeepsOrConvertsWideColours) {
  const std::string orange =
      "-f lavfi -i color=0xC06030:s=96x96:d=0.2,format=gbrp -vf zscale=tin=iec61966-2-1:pin=709:";
  ffmpeg(orange +
         "t=arib-std-b67:p=2020:m=2020_ncl:npl=203,format=yuv420p10 -color_trc arib-std-b67 -color_primaries "
         "bt2020 -colorspace bt2020nc hdr.mp4");
  output_of(redact("hdr.mp4 -o out.mp4 && ") + redact("hdr.mp4 -o out.webm"));
  EXPECT_EQ(probe("out.mp4")["streams"].at(0)["color_transfer"], "arib-std-b67");
  EXPECT_LT(cv::norm(cv::mean(first_frame_of("out.webm")) - cv::Scalar(0x30, 0x60, 0xC0)), 30);

  // By this profile, 128 is half of white's light, which sRGB writes as 188.
  cmsToneCurve* straight = cmsBuildGamma(nullptr, 1);
  cmsHPROFILE profile = cmsCreate_sRGBProfile();
  for (const auto tag : {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag})
    cmsWriteTag(profile, tag, straight);
  cmsSaveProfileToFile(profile, "linear.icc");
  cmsCloseProfile(profile);
  cmsFreeToneCurve(straight);
  write("tag.py",
        "import sys; from PIL import Image; Image.new('RGB', (96, 96), (128,) * 3).save(sys.argv[1], "
        "icc_profile=open('linear.icc', 'rb').read())");
  for (const std::string name : {"a.jpg", "a.png", "a.tif", "a.webp"}) {
    output_of("/usr/bin/python3 tag.py " + name + " && " + redact(name + " -o out.png"));
    EXPECT_NEAR(cv::mean(cv::imread("out.png"))[1], 188, 2) << name;
  }
}

TEST_F(Redact, TheReviewPageRepeatsWarningsWithoutNamingTheInput) {
  write("private/Smith.mp4", contents("in.mp4").substr(0, contents("in.mp4").size() * 2 / 3));
  EXPECT_THAT(failure_of(redact("private/Smith.mp4 -o out.mp4 --review page.html")), HasSubstr("truncated"));
  const std::string text = output_of("sed 's/base64,[^\"]*//g' page.html");
  EXPECT_THAT(text,
              testing::AllOf(HasSubstr("truncated"), testing::Not(testing::ContainsRegex("Smith|private"))));
}

}  // namespace
}  // namespace subcat::test
