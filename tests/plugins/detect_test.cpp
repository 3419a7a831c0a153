#include "gst/upright.h"
#include "harness.h"
#include "subcat/hog_meta.h"
#include "subcat/model.h"

namespace subcat::test {
namespace {

using testing::ElementsAre;
using DetectElement = Workspace;

TEST_F(DetectElement, EveryFormatGivesTheSameAtOddSizesAndPaddedStrides) {
  Harness harness(detect());
  for (const cv::Size size : {cv::Size(201, 131), {767, 110}}) {
    const cv::Mat picture = wheel_picture(size, kWheel);
    const Json wanted = harness.record(picture)["objects"];
    ASSERT_EQ(wanted.size(), 1);
    EXPECT_GT(iou(box_of(wanted[0]), kWheel), 0.8);
    for (const char* name : kFormats) {
      const auto out = harness.push(
          harness.frame(picture, gst_video_format_from_string(name), size.width == 201 ? 22 : 0));
      EXPECT_EQ(record_of(out)["objects"], wanted) << name;
    }
  }
}

TEST_F(DetectElement, EveryFormatFindsAWheelThatWouldVanishIfRedAndBlueWereSwapped) {
  const cv::Mat red = wheel_at();
  cv::Mat picture;
  cv::merge(std::vector<cv::Mat>{200 - red * (0.114 / 0.299), cv::Mat(red.size(), CV_8U, 100), red}, picture);
  Harness harness(detect());
  harness.caps_fields += ",colorimetry=1:4:0:0";
  for (const char* name : kFormats) {
    const Json objects =
        record_of(harness.push(harness.frame(picture, gst_video_format_from_string(name), 6)))["objects"];
    ASSERT_EQ(objects.size(), 1) << name;
    EXPECT_GT(iou(box_of(objects[0]), kWheel), 0.8) << name;
  }
}

TEST_F(DetectElement, FramesAndTheirCopiesKeepTheirColorsInEveryFormatMatrixAndRange) {
  const std::array<cv::Scalar, 2> colors = {cv::Scalar(30, 60, 220), cv::Scalar(200, 180, 20)};
  cv::Mat picture(33, 67, CV_8UC3, colors[0]);
  picture.colRange(34, 67) = colors[1];
  const auto expect_color = [](const RgbImage& image, int x, int y, const cv::Scalar& bgr) {
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(image.planes.at(c).view().row(y)[x], bgr[2 - c], 4);
  };
  Harness harness("subcathog");
  for (const std::string name : kFormats) {
    const GstVideoFormat format = gst_video_format_from_string(name.c_str());
    if (format == GST_VIDEO_FORMAT_GRAY8) continue;
    const bool yuv = GST_VIDEO_FORMAT_INFO_IS_YUV(gst_video_format_get_info(format));
    for (const std::string colorimetry :
         yuv ? std::vector{"bt601", "bt709", "bt2020", "1:4:0:0", "1:3:0:0"} : std::vector{"sRGB"}) {
      SCOPED_TRACE(testing::Message() << name << ' ' << colorimetry);
      harness.caps_fields = "colorimetry=" + colorimetry;
      const auto pyramid = attached_pyramid(harness.push(harness.frame(picture, format, 10)).get());
      const auto turn = gst::Mapping::of(67, 33, 2, GST_VIDEO_ORIENTATION_90L);
      const RgbImage plain = resized_rgb(pyramid->frame(), 8, 8);
      const RgbImage turned = resized_rgb(gst::upright_copy(pyramid->frame(), turn, true).view(), 8, 8);
      for (const int half : {0, 1}) {
        expect_color(plain, 1 + 5 * half, 4, colors.at(half));
        expect_color(turned, 4, 6 - 5 * half, colors.at(half));
      }
      EXPECT_FALSE(gst::upright_copy(pyramid->frame(), turn, false).view().chroma.u.data);
    }
  }
}

TEST_F(DetectElement, AllElementsSurviveTinyFramesSizeChangesSeeksAndRestarts) {
  Harness harness(
      "subcathog ! " + detect("raw=true") +
      " ! subcatcalibrate ! subcattrack ! subcatcount zones=z:0,0,99,0,0,99 ! subcatscene model=" +
      textures_model() + " ! subcatredact ! subcatoverlay ! subcatjson location=log");
  for (const GstVideoFormat format : {GST_VIDEO_FORMAT_I420, GST_VIDEO_FORMAT_YUY2, GST_VIDEO_FORMAT_BGR}) {
    for (const cv::Size size : {cv::Size(1, 1), {2, 3}, {300, 1}, {1, 99}, {300, 100}}) {
      EXPECT_EQ(record_of(harness.push(harness.frame(clutter(size, 1), format)))["width"], size.width);
    }
    EXPECT_EQ(record_of(harness.push(harness.frame(wheel_at(), format)))["objects"].size(), 1);
    harness.seek();
  }
  harness.restart();
  EXPECT_EQ(harness.record(wheel_at())["frame"], 0);
  EXPECT_EQ(json_lines(contents("log")).at(0)["objects"].size(), 1);
}

TEST_F(DetectElement, AnalysisDoesNotCopyASharedFrame) {
  Harness harness("subcathog ! " + detect() + " ! subcatscene model=" + textures_model() +
                  " ! subcattrack ! subcatjson location=log");
  const gst::BufferPtr kept = harness.frame(wheel_at(), GST_VIDEO_FORMAT_I420);
  const auto out = harness.push(gst::BufferPtr(gst_buffer_ref(kept.get())));
  EXPECT_EQ(gst_buffer_peek_memory(out.get(), 0), gst_buffer_peek_memory(kept.get(), 0));
}

TEST_F(DetectElement, PublishesRoisDetailsAndAMessage) {
  Harness harness(detect());
  const auto out = harness.push(wheel_at());
  const Json object = record_of(out)["objects"].at(0);
  auto* roi = gst_buffer_get_video_region_of_interest_meta_id(out.get(), 0);
  ASSERT_TRUE(roi);
  EXPECT_STREQ(g_quark_to_string(roi->roi_type), "wheel");
  EXPECT_EQ(roi->x, object["x"]);
  const GstStructure* details = gst_value_get_structure(gst_structure_get_value(meta_of(out), "object-0"));
  for (const GstStructure* fields :
       {details,
        static_cast<const GstStructure*>(gst_video_region_of_interest_meta_get_param(roi, "detection"))}) {
    double confidence = 0;
    gst_structure_get_double(fields, "confidence", &confidence);
    EXPECT_NEAR(confidence, object["confidence"].get<double>(), 1e-6);
  }
  EXPECT_THAT(
      harness.messages(GST_MESSAGE_ELEMENT),
      ElementsAre(testing::ContainsRegex(
          "^subcat-objects, timestamp=.*stream-time=.*running-time=.*duration=.*json=.*objects=.*wheel")));
  harness.set("detect", "post-messages", "false");
  harness.push(wheel_at());
  EXPECT_THAT(harness.messages(GST_MESSAGE_ELEMENT), testing::IsEmpty());
}

TEST_F(DetectElement, TheChainEqualsTheSingleElement) {
  Harness single(detect("threshold=0"));
  Harness chain("subcathog ! " + detect("raw=true") + " ! subcatcalibrate threshold=0");
  for (const float x : {-10.F, 60.F, 170.F}) EXPECT_EQ(chain.record(wheel_at(x)), single.record(wheel_at(x)));
}

TEST_F(DetectElement, TwoDetectorsComputeEachCellOnce) {
  Harness one("subcathog ! " + detect());
  Harness two("subcathog ! " + detect() + " ! subcatdetect n-threads=1 model=" + shapes_model());
  const auto first = one.push(wheel_at());
  const auto second = two.push(wheel_at());
  EXPECT_EQ(record_of(second)["objects"].size(), 2);
  EXPECT_GT(attached_pyramid(first.get())->cells_computed(), 0);
  EXPECT_EQ(attached_pyramid(second.get())->cells_computed(),
            attached_pyramid(first.get())->cells_computed());
}

TEST_F(DetectElement, ABadModelFailsThePipelineAndIsNamed) {
  write("cut.subcat", contents(shapes_model()).substr(0, 5000));
  const auto error = [](const std::string& element) {
    return problems_of("videotestsrc num-buffers=1 ! " + element + " ! fakesink");
  };
  for (const std::string element : {"subcatdetect", "subcatcalibrate", "subcatscene"}) {
    EXPECT_THAT(error(element + " model=gone.subcat"), HasSubstr("gone.subcat: No such file"));
    EXPECT_THAT(error(element + " model=cut.subcat"), HasSubstr("cut.subcat: truncated"));
    EXPECT_THAT(error(element + " model=" + (element == "subcatscene" ? shapes_model() : textures_model())),
                HasSubstr("subcat: wrong kind"));
  }
}

TEST_F(DetectElement, ModelAndThresholdChangeWhilePlayingAndABadModelOnlyWarns) {
  Model renamed = *load_model(shapes_model());
  renamed.mixtures[1].label = "tyre";
  save_model(renamed, "new.subcat");
  Harness harness(detect());
  harness.set("detect", "model", "gone.subcat");
  EXPECT_THAT(harness.messages(GST_MESSAGE_WARNING), ElementsAre(HasSubstr("gone.subcat")));
  EXPECT_EQ(harness.record(wheel_at())["objects"].at(0)["label"], "wheel");
  harness.set("detect", "model", "new.subcat");
  EXPECT_EQ(harness.record(wheel_at())["objects"].at(0)["label"], "tyre");
  harness.set("detect", "threshold", "1");
  EXPECT_EQ(harness.record(wheel_at())["objects"].size(), 0);
}

TEST_F(DetectElement, PropertiesReadBackAndARefusedValueLeavesTheOldOne) {
  Harness harness(detect("labels=wheel,house") + " ! subcatjson name=json location=log");
  harness.set("detect", "labels", "cat");
  harness.set("json", "location", "other");
  EXPECT_THAT(harness.messages(GST_MESSAGE_WARNING),
              ElementsAre(HasSubstr("no label \"cat\""), HasSubstr("while running")));
  g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(harness.get()->element), "detect");
  g_autofree char* labels = nullptr;
  int threads = 0;
  g_object_get(element, "labels", &labels, "n-threads", &threads, nullptr);
  EXPECT_STREQ(labels, "wheel,house");
  EXPECT_EQ(threads, 1);
}

TEST_F(DetectElement, SigmoidsOfOtherTemplatesAreRefused) {
  Model other = *load_model(shapes_model());
  other.mixtures[1].subcategories[0].root.weights[0] ^= 1;
  save_model(other, "other.subcat");
  Harness harness(detect("raw=true") + " ! subcatcalibrate model=other.subcat");
  EXPECT_FALSE(harness.push(wheel_at()));
  EXPECT_THAT(harness.messages(GST_MESSAGE_ERROR), ElementsAre(HasSubstr("other.subcat: its templates")));
}

TEST_F(DetectElement, SkippedFramesSaySo) {
  Harness harness(detect("inference-interval=3"));
  for (int i = 0; i < 7; ++i) EXPECT_EQ(harness.record(wheel_at())["analyzed"], i % 3 == 0);
}

TEST_F(DetectElement, GlyphsReplaceThePictureButNotItsFeatures) {
  Harness harness("subcathog visualize=true ! " + detect());
  const auto out = harness.push(wheel_at());
  EXPECT_LT(cv::mean(harness.pixels(out))[0], cv::mean(wheel_at())[0] / 2);
  EXPECT_EQ(record_of(out)["objects"].size(), 1);
}

}  // namespace
}  // namespace subcat::test
