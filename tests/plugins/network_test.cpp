// The elements with models that have a network.
#include <opencv2/imgproc.hpp>

#include "harness.h"

namespace subcat::test {
namespace {

using NetworkElements = Workspace;

std::string find_lamps(const std::string& properties = "") {
  return "subcatdetect name=detect model=" + lamps_model() + " " + properties;
}

Json record_for(Harness& harness, const cv::Mat& picture, GstVideoFormat format = GST_VIDEO_FORMAT_I420) {
  return record_of(harness.push(harness.frame(picture, format, 6)));
}

cv::Mat lamp(const std::string& label, const Box& box = kWheel) {
  return lamp_picture(label, {241, 161}, box);
}

TEST_F(NetworkElements, TellRedFromGreenInEveryFormat) {
  Harness harness(find_lamps() + " ! subcatscene smoothing=0 model=" + lamp_scenes_model());
  for (const std::string name : kFormats) {
    if (name == "GRAY8") continue;
    for (const char* label : {"red", "green"}) {
      const Json record = record_for(harness, lamp(label), gst_video_format_from_string(name.c_str()));
      ASSERT_EQ(record["objects"].size(), 1) << name;
      EXPECT_EQ(record["objects"][0]["label"], label) << name;
      EXPECT_GT(iou(box_of(record["objects"][0]), kWheel), 0.7) << name;
      EXPECT_EQ(record["scene"][0]["label"], label) << name;
    }
  }
}

TEST_F(NetworkElements, GreyVideoIsLikeAColorOneWithoutColor) {
  Harness harness("subcatdetect threshold=0 model=" + source_path("models/base.subcat").string());
  harness.caps_fields += ",colorimetry=1:4:0:0";
  cv::Mat grey, color;
  cv::cvtColor(lamp("red"), grey, cv::COLOR_BGR2GRAY);
  cv::cvtColor(grey, color, cv::COLOR_GRAY2BGR);
  const Json wanted = record_for(harness, color, GST_VIDEO_FORMAT_BGR)["objects"];
  EXPECT_FALSE(wanted.empty());
  EXPECT_EQ(harness.record(grey)["objects"], wanted);
}

TEST_F(NetworkElements, NeitherTheChainNorReuseNorThreadsChangeTheResults) {
  for (const std::string& launch :
       {"subcathog ! " + find_lamps("raw=true") + " ! subcatcalibrate threshold=0",
        find_lamps("threshold=0 reuse=true"), find_lamps("threshold=0 n-threads=4")}) {
    Harness single(find_lamps("threshold=0 n-threads=1"));
    Harness other(launch);
    for (const float x : {-10.F, 60.F, 60.F, 60.F, 170.F}) {
      const cv::Mat picture = lamp("green", {x, 40, 64, 64});
      EXPECT_EQ(record_for(other, picture), record_for(single, picture)) << launch;
    }
  }
}

TEST_F(NetworkElements, LabelsAndHeightsChooseWhatIsFound) {
  const auto count = [](const std::string& properties, float side = 64) {
    Harness harness(find_lamps(properties));
    return record_for(harness, lamp("red", {60, 20, side, side}))["objects"].size();
  };
  EXPECT_EQ(count("labels=red min-height=50 max-height=80"), 1);
  EXPECT_EQ(count("labels=green"), 0);
  EXPECT_EQ(count("min-height=90"), 0);
  EXPECT_EQ(count("max-height=45"), 0);
  EXPECT_EQ(count("", 130), 1);
  EXPECT_EQ(count("min-height=20", 24), 1);
}

TEST_F(NetworkElements, ALateResultIsInColorToo) {
  Harness harness(find_lamps("mode=async"), true);
  record_for(harness, lamp("green"));
  harness.drain();
  EXPECT_EQ(record_for(harness, lamp("green"))["objects"].at(0)["label"], "green");
}

TEST_F(NetworkElements, SurviveTinyFramesAndRedact) {
  Harness harness(find_lamps() + " ! subcatscene model=" + lamp_scenes_model() +
                  " ! subcatredact method=fill");
  for (const cv::Size size : {cv::Size(1, 1), {2, 3}, {300, 1}, {1, 99}})
    EXPECT_EQ(record_for(harness, clutter(size, 1))["width"], size.width);
  const cv::Mat out = harness.pixels(harness.push(harness.frame(lamp("red"), GST_VIDEO_FORMAT_I420)));
  EXPECT_EQ(cv::countNonZero(out(cv::Rect(60, 40, 64, 64)) > 16), 0);
  EXPECT_GT(cv::countNonZero(out > 16), out.total() / 3);
}

}  // namespace
}  // namespace subcat::test
