#include "harness.h"
#include "subcat/model.h"

namespace subcat::test {
namespace {

using testing::ElementsAre;
using RedactElement = Workspace;

double change_in(const cv::Mat& before, const cv::Mat& after, const cv::Rect& area) {
  return cv::norm(before(area), after(area), cv::NORM_L1) / area.area();
}

// Too small for a detector's defaults, at a twentieth of the frame.
constexpr Box kSmallWheel{20, 300, 40, 40};
cv::Mat tall_picture() { return wheel_picture({80, 900}, kSmallWheel); }

TEST_F(RedactElement, HidesTheObjectAndAMarginOnly) {
  for (const std::string method : {"blur", "pixelate", "fill"}) {
    for (const GstVideoFormat format :
         {GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_UYVY, GST_VIDEO_FORMAT_BGRx}) {
      Harness harness("subcathog ! " + detect("labels=wheel") + " ! subcatredact method=" + method);
      const cv::Mat out = harness.pixels(harness.push(harness.frame(wheel_at(), format)));
      EXPECT_LT(likeness(wheel_at(), out), 0.2) << method;
      EXPECT_GT(change_in(wheel_at(), out, {52, 40, 6, 64}), 5);
      EXPECT_EQ(change_in(wheel_at(), out, {170, 0, 70, 160}), 0);
    }
  }
}

TEST_F(RedactElement, FillsWithBlackInEveryFormat) {
  cv::Mat picture;
  cv::merge(std::vector<cv::Mat>{wheel_at() / 4, wheel_at() / 2, wheel_at()}, picture);
  Harness harness(detect() +
                  " ! subcatredact method=fill ! videoconvert ! capsfilter caps=video/x-raw,format=RGBx");
  for (const char* name : kFormats) {
    const auto out = harness.push(harness.frame(picture, gst_video_format_from_string(name)));
    std::array<uint8_t, 3> middle{9, 9, 9};
    gst_buffer_extract(out.get(), size_t{4} * (72 * 240 + 92), middle.data(), middle.size());
    EXPECT_THAT(middle, testing::Each(testing::Le(2))) << name;
  }
}

TEST_F(RedactElement, MakesTheDetectorLookForSmallObjectsFromTheFirstFrame) {
  ASSERT_EQ(Harness(detect()).record(tall_picture())["objects"].size(), 0);
  for (const std::string& chain :
       {detect(), detect("raw=true") + " ! queue ! subcatcalibrate ! subcattrack ! videoconvert",
        detect() + " ! tee name=both ! queue ! fakesink async=false both. ! queue"}) {
    Harness harness(chain + " ! subcatredact");
    gst_harness_push(harness.get(), harness.frame(tall_picture()).release());
    const cv::Mat out = harness.pixels(gst::BufferPtr(gst_harness_pull(harness.get())));
    EXPECT_LT(likeness(tall_picture(), out, kSmallWheel), 0.2) << chain;
    EXPECT_GT(cv::mean(out)[0], 100) << "it is blank";
  }
}

TEST_F(RedactElement, LeavesASetMinimumAndDetectorsOfOtherLabelsAlone) {
  EXPECT_EQ(Harness(detect("min-height=80") + " ! subcatredact").record(tall_picture())["objects"].size(), 0);
  Harness others(detect("labels=wheel") + " ! subcatdetect labels=house model=" + shapes_model() +
                 " ! subcatredact labels=house");
  EXPECT_THAT(others.record(tall_picture())["objects"].dump(), testing::Not(HasSubstr("wheel")));
}

TEST_F(RedactElement, BlacksOutWhatWasScannedWithoutItsKnowledge) {
  for (const bool thorough : {false, true}) {
    Harness apart("subcatredact");
    apart.frame(tall_picture());
    const cv::Mat out =
        apart.pixels(apart.push(Harness(detect(thorough ? "min-height=1" : "")).push(tall_picture())));
    EXPECT_LT(likeness(tall_picture(), out, kSmallWheel), 0.2);
    EXPECT_EQ(cv::countNonZero(out) > 0, thorough);
    EXPECT_EQ(apart.messages(GST_MESSAGE_WARNING).size(), thorough ? 0 : 1);
  }
}

TEST_F(RedactElement, HidesWhatTheThresholdOrTheLimitLeavesUnreported) {
  for (const char* strict : {"threshold=1", "max-detections=1"}) {
    Harness harness(detect(strict) + " ! subcatredact method=fill");
    const auto out = harness.push(crowd(3, 2));
    EXPECT_LE(record_of(out)["objects"].size(), 1);
    EXPECT_EQ(cv::countNonZero(harness.pixels(out) == 225), 0) << "a wheel's own grey shows";
  }
}

TEST_F(RedactElement, FailsWithoutResultsToApply) {
  for (const auto& [launch, cause] :
       {std::pair<std::string, std::string>("subcatredact", "put subcatdetect upstream"),
        {detect("raw=true") + " ! subcatredact", "put subcatcalibrate upstream"},
        {detect() + " ! subcatredact labels=face", "looks for \"face\""}}) {
    Harness harness(launch);
    EXPECT_FALSE(harness.push(wheel_at())) << launch;
    EXPECT_THAT(harness.messages(GST_MESSAGE_ERROR), ElementsAre(HasSubstr(cause)));
  }
}

TEST_F(RedactElement, DropsFramesWithoutARecentResult) {
  Harness strict(detect("inference-interval=3") + " ! subcatredact");
  Harness lenient(detect("inference-interval=3") + " ! subcattrack ! subcatredact max-age=150");
  for (int i = 0; i < 6; ++i) {
    EXPECT_EQ(strict.push(wheel_at()) != nullptr, i % 3 == 0);
    const auto out = lenient.push(wheel_at());
    EXPECT_EQ(out != nullptr, i % 3 < 2);
    EXPECT_TRUE(!out || likeness(wheel_at(), lenient.pixels(out)) < 0.2);
  }
}

TEST_F(RedactElement, ALateResultBringsOutItsOwnPicture) {
  Harness harness(detect("mode=async") + " ! subcatredact method=fill", true);
  Harness at_once(detect() + " ! subcatredact method=fill");
  const std::array pictures = {wheel_at(10), wheel_at(160), wheel_at(85)};
  EXPECT_FALSE(harness.push(pictures[0]));
  for (int i = 1; i < 3; ++i) {
    harness.drain();
    const cv::Mat out = harness.pixels(harness.push(pictures.at(i)));
    EXPECT_EQ(cv::norm(out, at_once.pixels(at_once.push(pictures.at(i - 1)))), 0);
    EXPECT_EQ(cv::countNonZero(out == 225), 0) << "the wheel's own grey shows";
  }
}

TEST_F(RedactElement, NoFrameLeavesUnderOldLabelsOrAnOldModel) {
  Model houses = *load_model(shapes_model());
  houses.mixtures.pop_back();
  save_model(houses, "houses.subcat");
  const std::string redact = " ! subcatredact name=redact ";
  for (const char* age : {"max-age=0", "max-age=9999"}) {
    for (const auto& [launch, element, property, value] :
         {std::array<std::string, 4>{detect("mode=async labels=house") + redact, "detect", "labels", "wheel"},
          {detect("mode=async model=houses.subcat") + redact, "detect", "model", shapes_model()},
          {detect("mode=async") + redact + "labels=house ", "redact", "labels", "wheel"}}) {
      Harness harness(launch + age, true);
      int passed = 0;
      for (int i = 0; i < 6; ++i) {
        if (i == 3) harness.set(element.c_str(), property.c_str(), value);
        harness.drain();
        const auto out = harness.push(wheel_at());
        if (!out) continue;
        EXPECT_EQ(likeness(wheel_at(), harness.pixels(out)) < 0.2, i >= 3)
            << element << ' ' << property << ' ' << i;
        passed += i >= 3 ? 1 : 0;
      }
      EXPECT_GE(passed, 2);
    }
  }
}

TEST_F(RedactElement, AFrameThatWasQueuedUnderOldLabelsIsDropped) {
  Harness detector(detect("labels=house min-height=1"));
  Harness redactor("subcatredact");
  redactor.frame(wheel_at());
  gst::BufferPtr queued = detector.push(wheel_at());
  detector.set("detect", "labels", "wheel");
  EXPECT_FALSE(redactor.push(std::move(queued)));
  EXPECT_TRUE(redactor.push(detector.push(wheel_at())));
}

// As another detector would mark the wheel.
gst::BufferPtr marked_wheel(Harness& harness, const char* label) {
  gst::BufferPtr frame = harness.frame(wheel_at());
  gst_buffer_add_video_region_of_interest_meta(frame.get(), label, 60, 40, 64, 64);
  return frame;
}

TEST_F(RedactElement, AFrameThatAnotherDetectorSkippedIsDroppedBesideOurOwnToo) {
  Harness harness(detect("labels=house") + " ! subcatredact");
  EXPECT_LT(likeness(wheel_at(), harness.pixels(harness.push(marked_wheel(harness, "face")))), 0.5);
  EXPECT_FALSE(harness.push(wheel_at()));
}

TEST_F(RedactElement, ALabelThatNoDetectorGivesHidesEveryBox) {
  Harness harness("subcatredact labels=face assume-analyzed=true");
  EXPECT_LT(likeness(wheel_at(), harness.pixels(harness.push(marked_wheel(harness, "visage")))), 0.5);
  EXPECT_THAT(harness.messages(GST_MESSAGE_WARNING), ElementsAre(HasSubstr("\"face\"")));
}

TEST_F(RedactElement, AnotherDetectorsBoxesAreHiddenAfterAScalerThatAddsBorders) {
  Harness harness(
      "videoscale ! video/x-raw,width=960,height=160,pixel-aspect-ratio=1/1 ! subcatredact method=fill");
  harness.caps_fields += ",pixel-aspect-ratio=1/1";
  EXPECT_EQ(cv::countNonZero(harness.pixels(harness.push(marked_wheel(harness, "face")))({420, 40, 64, 64})),
            0);
}

TEST_F(RedactElement, WhatIsTransparentIsCleared) {
  Harness harness(detect() + " ! subcatredact");
  gst::BufferPtr frame = harness.frame(clutter({240, 160}, 1), GST_VIDEO_FORMAT_RGBA);
  std::array<uint8_t, 4> pixel{200, 100, 50, 0};
  gst_buffer_fill(frame.get(), 0, pixel.data(), pixel.size());
  gst_buffer_extract(harness.push(std::move(frame)).get(), 0, pixel.data(), pixel.size());
  EXPECT_TRUE(pixel[0] == pixel[1] && pixel[1] == pixel[2]);
}

}  // namespace
}  // namespace subcat::test
