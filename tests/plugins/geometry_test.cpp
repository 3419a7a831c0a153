// Pictures that a player turns or stretches, and elements that move pixels after the detector.
#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "harness.h"
#include "subcat/hog_meta.h"

namespace subcat::test {
namespace {

using testing::ElementsAre;
using Geometry = Workspace;

constexpr Box kHouse{130, 50, 72, 60};
constexpr std::array kOrientations = {"rotate-90",      "rotate-180",      "rotate-270",     "flip-rotate-0",
                                      "flip-rotate-90", "flip-rotate-180", "flip-rotate-270"};

cv::Mat house() {
  cv::Mat picture = clutter({240, 160}, 5);
  draw_object(picture, "house", kHouse);
  return picture;
}

// A player mirrors the stored picture if the tag says so, and then turns it clockwise.
cv::Mat stored(const cv::Mat& shown, const std::string& orientation) {
  cv::Mat result = shown.clone();
  for (int angle = std::stoi(orientation.substr(orientation.rfind('-') + 1)); angle > 0; angle -= 90)
    cv::rotate(result.clone(), result, cv::ROTATE_90_COUNTERCLOCKWISE);
  if (orientation.starts_with("flip")) cv::flip(result, result, 1);
  return result;
}

Box stored(const Box& box, const std::string& orientation) {
  cv::Mat mask = cv::Mat::zeros(160, 240, CV_8U);
  mask(cv::Rect2f(box.x, box.y, box.width, box.height)) = 255;
  const cv::Rect2f area = cv::boundingRect(stored(mask, orientation));
  return {area.x, area.y, area.width, area.height};
}

TEST_F(Geometry, ATaggedFrameGivesTheUprightDetectionInItsOwnPixels) {
  const Json upright = Harness(detect()).record(house())["objects"].at(0);
  for (const std::string& launch :
       {detect(), detect("mode=async"), "subcathog ! " + detect("raw=true") + " ! subcatcalibrate"}) {
    Harness harness(launch);
    for (const char* orientation : kOrientations) {
      harness.tag_orientation(orientation);
      harness.push(stored(house(), orientation));
      harness.drain();
      const Json objects = harness.record(stored(house(), orientation))["objects"];
      harness.drain();
      ASSERT_EQ(objects.size(), 1) << orientation;
      EXPECT_EQ(objects[0]["score"], upright["score"]) << orientation;
      EXPECT_EQ(box_of(objects[0]), stored(box_of(upright), orientation)) << orientation;
    }
  }
}

TEST_F(Geometry, ATaggedFrameHasTheUprightSceneTracksCountsAndDrawing) {
  const auto run = [](const std::string& orientation, const std::string& zone) {
    Harness harness(detect("inference-interval=2") + " ! " + scene("") +
                    " ! subcattrack ! subcatcount anchor=bottom zones=feet:" + zone + " ! subcatoverlay");
    harness.tag_orientation(orientation);
    gst::BufferPtr out;
    for (const float x : {60.F, 66.F, 72.F, 69.F}) out = harness.push(stored(wheel_at(x), orientation));
    return std::pair(record_of(out), harness.pixels(out));
  };
  const auto [upright, drawing] = run("rotate-0", "20,90,220,90,220,120,20,120");
  const auto [turned, turned_drawing] = run("rotate-90", "90,220,90,20,120,20,120,220");
  EXPECT_EQ(turned["scene"], upright["scene"]);
  EXPECT_EQ(box_of(turned["objects"].at(0)), stored(box_of(upright["objects"].at(0)), "rotate-90"));
  EXPECT_EQ(turned["zones"]["feet"], 1);
  const cv::Mat plain = stored(wheel_at(69), "rotate-90");
  EXPECT_LT(cv::norm(turned_drawing, stored(drawing, "rotate-90"), cv::NORM_L1),
            cv::norm(turned_drawing, plain, cv::NORM_L1) / 3);
}

TEST_F(Geometry, APictureIsNotTurnedTwiceNorByTheTagOfAnEarlierStream) {
  const Json wanted = Harness(detect()).record(house())["objects"];
  for (const std::string direction : {"auto", "90r"}) {
    Harness harness("videoflip video-direction=" + direction + " ! identity ! " + detect());
    harness.tag_orientation("rotate-90");
    EXPECT_EQ(harness.record(stored(house(), "rotate-90"))["objects"], wanted) << direction;
  }
  Harness harness(detect());
  harness.tag_orientation("rotate-180");
  gst_harness_push_event(harness.get(), gst_event_new_stream_start("next"));
  EXPECT_EQ(harness.record(house())["objects"], wanted);
}

TEST_F(Geometry, PixelsThatAreNotSquareAreStretchedBeforeTheTurn) {
  for (const auto& [aspect, size] : {std::pair("2/1", cv::Size(120, 160)), {"1/2", {240, 80}}}) {
    for (const std::string orientation : {"rotate-0", "rotate-180"}) {
      cv::Mat squeezed;
      cv::resize(stored(wheel_at(), orientation), squeezed, size, 0, 0, cv::INTER_AREA);
      Harness harness(detect() + " ! subcatredact method=fill");
      harness.caps_fields += std::string(",pixel-aspect-ratio=") + aspect;
      harness.tag_orientation(orientation);
      const auto out = harness.push(squeezed);
      const Box whole = stored(kWheel, orientation);
      const float sx = static_cast<float>(size.width) / 240;
      const float sy = static_cast<float>(size.height) / 160;
      const Box wanted{whole.x * sx, whole.y * sy, whole.width * sx, whole.height * sy};
      EXPECT_GT(iou(box_of(record_of(out)["objects"].at(0)), wanted), 0.8) << aspect;
      EXPECT_LT(likeness(squeezed, harness.pixels(out), wanted), 0.01) << aspect;
    }
  }
}

TEST_F(Geometry, ResultsSurviveConversionAndScalingWhateverThePixelsLookLike) {
  const std::string wide = " ! video/x-raw,width=480,height=160,pixel-aspect-ratio=1/1";
  // Something drawn in the borders, and a stretched picture whose sides are as flat as borders.
  cv::Mat plain(160, 240, CV_8U, 140);
  const Box middle{88, 40, 64, 64};
  draw_object(plain, "wheel", middle);
  for (const auto& [scaler, wanted] :
       {std::pair<std::string, Box>("videoscale ! video/x-raw,format=RGB,width=120,height=80",
                                    {44, 20, 32, 32}),
        {"videoscale" + wide + " ! subcatoverlay", {208, 40, 64, 64}},
        {"videoscale add-borders=false" + wide, {176, 40, 128, 64}},
        {"videoscale" + wide + " ! videoscale ! video/x-raw,width=240,height=240,pixel-aspect-ratio=1/1",
         {104, 100, 32, 32}}}) {
    Harness harness("subcathog ! " + detect() + " ! " + scene("") + " ! videoconvert ! " + scaler +
                    " ! subcatjson location=log");
    EXPECT_FALSE(attached_pyramid(harness.push(harness.frame(plain, GST_VIDEO_FORMAT_I420)).get()));
    EXPECT_GT(iou(box_of(json_lines(contents("log")).at(0)["objects"].at(0)), wanted), 0.8) << scaler;
  }
}

TEST_F(Geometry, LostBoxesAreNotTakenForNothingFoundAndBlackTheFrameOut) {
  for (const std::string element :
       {"videoflip video-direction=horiz", "videocrop left=30 top=20", "videobox left=-30 right=30"}) {
    Harness harness(detect() + " ! " + element + " ! subcatjson location=log ! subcatredact");
    EXPECT_LE(cv::norm(harness.pixels(harness.push(wheel_at())), cv::NORM_INF), 16) << element;
    EXPECT_EQ(json_lines(contents("log")).at(0)["analyzed"], false) << element;
    const auto names_it = HasSubstr("boxes were lost in " + element.substr(0, element.find(' ')) + ":");
    EXPECT_THAT(harness.messages(GST_MESSAGE_WARNING), ElementsAre(names_it, names_it));
  }
}

TEST_F(Geometry, AnElementThatDropsResultsIsNamed) {
  for (const std::string element : {"compositor", "deinterlace mode=interlaced"}) {
    const auto problems = [&](const std::string& user) {
      return problems_of(
          fmt::format("videotestsrc num-buffers=3 ! video/x-raw,format=I420,width=64,height=48 ! {} ! {} ! "
                      "queue ! {} ! fakesink",
                      detect(), element, user));
    };
    const std::string cause = "the boxes were lost in " + element.substr(0, element.find(' ')) + ":";
    for (const std::string& user : std::array<std::string, 3>{
             "subcatredact", "subcatcount", "subcatdetect model=" + shapes_model() + " ! subcatredact"})
      EXPECT_THAT(problems(user), HasSubstr("error: " + cause)) << user;
    for (const char* user : {"subcatjson location=log", "subcatoverlay", "subcattrack", "subcatcalibrate"})
      EXPECT_THAT(problems(user), HasSubstr("warning: " + cause)) << user;
  }
}

}  // namespace
}  // namespace subcat::test
