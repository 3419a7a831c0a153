// The elements that use detections, and the scene classifier.
#include "harness.h"
#include "subcat/model.h"

namespace subcat::test {
namespace {

using testing::ElementsAre;
using Downstream = Workspace;

TEST_F(Downstream, TracksAreCountedAndPredictedBetweenAnalyses) {
  Harness harness(
      detect("inference-interval=2 post-messages=false") +
      " ! subcattrack ! subcatcount lines=door:120,0,120,160 zones=right:120,0,240,0,240,160,120,160");
  Json record;
  for (int i = 0; i < 20; ++i) {
    record = harness.record(wheel_at(static_cast<float>(30 + 6 * i)));
    EXPECT_EQ(record["objects"].at(0)["track"], 1);
    EXPECT_EQ(record["objects"][0].value("predicted", false), i % 2 == 1);
  }
  EXPECT_NEAR(record["objects"][0]["x"].get<int>(), 144, 5);
  EXPECT_EQ(
      record["lines"],
      Json::parse(
          R"({"door": {"forward": 1, "backward": 0, "labels": {"wheel": {"forward": 1, "backward": 0}}}})"));
  EXPECT_EQ(record["zones"]["right"], 1);
  EXPECT_THAT(harness.messages(GST_MESSAGE_ELEMENT).back(),
              testing::AllOf(testing::StartsWith("subcat-count"), HasSubstr("forward")));
  EXPECT_EQ(record["zone_details"]["right"]["labels"]["wheel"], 1);
  EXPECT_NEAR(record["zone_details"]["right"]["dwell"]["1"].get<double>(), 0.9, 0.15);
  harness.seek();
  record = harness.record(wheel_at(30));
  EXPECT_EQ(record["objects"].at(0)["track"], 2);
  EXPECT_EQ(record["lines"]["door"]["backward"], 0);
}

TEST_F(Downstream, EventsAreInTheRecordAndOnTheBus) {
  Harness harness(detect("post-messages=false") + " ! subcattrack ! subcatcount lines=door:50%,0%,50%,100%");
  Json events = Json::array();
  for (int i = 0; i < 12; ++i) {
    for (const Json& event :
         harness.record(wheel_at(static_cast<float>(40 + 8 * i))).value("events", Json::array()))
      events.push_back(event);
  }
  ASSERT_EQ(events.size(), 1);
  EXPECT_THAT(
      events[0].dump(),
      testing::ContainsRegex(
          R"("direction":"forward","event":"cross".*"label":"wheel","line":"door","pts":0.[78],"track":1)"));
  EXPECT_THAT(harness.messages(GST_MESSAGE_ELEMENT).back(), testing::ContainsRegex("events=.*cross"));
  Harness outside(detect() + " ! subcatcount zones=z:300,0,400,0,400,90");
  EXPECT_FALSE(outside.push(wheel_at()));
  EXPECT_THAT(outside.messages(GST_MESSAGE_ERROR), ElementsAre(HasSubstr("outside the frame")));
}

TEST_F(Downstream, RegionsAndMasksChooseTheObjectsInEveryFormat) {
  for (const char* format : {"I420", "NV12", "YUY2", "BGRx"}) {
    for (const auto& [areas, wanted] :
         {std::pair("region=51,0,50%,100%", 1), {"mask=0,0,50%,100%", 0}, {"mask=70%,0,100%,100%", 1}}) {
      cv::Mat picture = lamp_picture("red", {321, 161}, {75, 50, 60, 60});
      Harness harness(std::string("subcatdetect n-threads=1 labels=red model=") + lamps_model() + " " +
                      areas);
      const Json objects =
          record_of(harness.push(harness.frame(picture, gst_video_format_from_string(format))))["objects"];
      ASSERT_EQ(objects.size(), wanted) << format << ' ' << areas;
      if (wanted > 0) {
        EXPECT_GT(iou(box_of(objects[0]), {75, 50, 60, 60}), 0.6);
      }
    }
  }
}

TEST_F(Downstream, ScenesAreFoundInARegionAndInsideObjects) {
  cv::Mat picture;
  cv::hconcat(texture("stripes", {120, 120}, 4), texture("dots", {120, 120}, 4), picture);
  EXPECT_EQ(Harness(scene("region=0,0,50%,100%")).record(picture)["scene_label"], "patterned");
  EXPECT_EQ(Harness(scene("region=120,0,240,120")).record(picture)["scene_label"], "spotted");
  Harness harness(scene("objects=box") + " ! subcattrack");
  gst::BufferPtr frame = harness.frame(picture);
  gst_buffer_add_video_region_of_interest_meta(frame.get(), "box", 120, 0, 120, 120);
  gst_buffer_add_video_region_of_interest_meta(frame.get(), "other", 0, 0, 120, 120);
  const Json record = record_of(harness.push(std::move(frame)));
  ASSERT_EQ(record["objects"].size(), 2);
  for (const Json& object : record["objects"])
    EXPECT_EQ(object.value("scene_label", ""), object["label"] == "box" ? "spotted" : "");
  EXPECT_FALSE(record.contains("scene_label"));
}

TEST_F(Downstream, AnotherDetectorsBoxesAreTrackedCountedAndLogged) {
  write("log", "{\"frame\":0}\n");
  Harness harness(
      "subcattrack ! subcatcount lines=door:120,0,120,160 ! subcatoverlay trails=2000 ! subcatjson "
      "location=log append=true");
  gst::BufferPtr out;
  for (int i = 0; i < 14; ++i) {
    gst::BufferPtr frame = harness.frame(cv::Mat(160, 240, CV_8U, cv::Scalar(0)));
    for (int k = 0; i > 0 && k < 2; ++k) {
      auto* roi = gst_buffer_add_video_region_of_interest_meta(frame.get(), "cat", 40 + 8 * i * k,
                                                               20 + 70 * k, 40, 40);
      gst_video_region_of_interest_meta_add_param(roi, gst_structure_new_empty("breed"));
    }
    out = harness.push(std::move(frame));
  }
  const std::vector<Json> records = json_lines(contents("log"));
  ASSERT_EQ(records.size(), 15);
  EXPECT_EQ(records.back()["objects"].size(), 2);
  EXPECT_EQ(records.back()["lines"]["door"]["labels"]["cat"]["forward"], 1);
  EXPECT_TRUE(gst_video_region_of_interest_meta_get_param(
      gst_buffer_get_video_region_of_interest_meta_id(out.get(), 1), "breed"));
  EXPECT_GT(harness.pixels(out).at<uint8_t>(110, 100), 50) << "the trail";
  EXPECT_THAT(harness.messages(GST_MESSAGE_WARNING), testing::IsEmpty());
  EXPECT_THAT(
      problems_of("videotestsrc num-buffers=1 ! videoconvert ! subcatcount zones=z:0,0,9,0,9,9 ! fakesink"),
      HasSubstr("nothing to count"));
}

TEST_F(Downstream, RedactionOfAnotherDetectorsBoxesFailsClosed) {
  for (const bool assumed : {false, true}) {
    Harness harness(assumed ? "subcatredact assume-analyzed=true" : "subcattrack ! subcatredact");
    gst::BufferPtr frame = harness.frame(wheel_at());
    gst_buffer_add_video_region_of_interest_meta(frame.get(), "wheel", 60, 40, 64, 64);
    EXPECT_LT(likeness(wheel_at(), harness.pixels(harness.push(std::move(frame)))), 0.5);
    EXPECT_EQ(harness.push(wheel_at()) != nullptr, assumed);
  }
}

TEST_F(Downstream, LinesWithoutATrackerAreAnError) {
  Harness harness(detect() + " ! subcatcount lines=door:1,1,9,9");
  EXPECT_FALSE(harness.push(wheel_at()));
  EXPECT_THAT(harness.messages(GST_MESSAGE_ERROR), ElementsAre(HasSubstr("subcattrack")));
}

TEST_F(Downstream, MaxDetectionsCutsNeitherCountsNorTracks) {
  for (const std::string& capped :
       {detect("max-detections=2"), detect("raw=true") + " ! subcatcalibrate max-detections=2"}) {
    const std::string count = " ! subcatcount zones=all:0,0,999,0,999,999,0,999";
    const Json counted = Harness(capped + count).record(crowd(3, 2));
    EXPECT_EQ(counted["objects"].size(), 2);
    EXPECT_EQ(counted["zones"]["all"], 6);
    const auto tracked = Harness(capped + " ! subcattrack" += count).push(crowd(3, 2));
    EXPECT_EQ(record_of(tracked)["objects"].size(), 6);
    EXPECT_EQ(record_of(tracked)["zones"]["all"], 6);
    for (int id = 0; id < 6; ++id)
      EXPECT_TRUE(gst_buffer_get_video_region_of_interest_meta_id(tracked.get(), id));
  }
}

TEST_F(Downstream, TheOverlayHoldsBoxesForABoundedTime) {
  Harness harness(detect("inference-interval=100") + " ! subcatoverlay hold=250");
  for (int i = 0; i < 5; ++i)
    EXPECT_EQ(cv::norm(harness.pixels(harness.push(wheel_at())), wheel_at()) > 0, i < 3) << i;
}

TEST_F(Downstream, TheOverlayDrawsInTheSamePlaceInEveryFormat) {
  const cv::Mat plain(161, 241, CV_8U, cv::Scalar(20));
  Harness harness(detect() +
                  " ! subcattrack ! subcatcount lines=a:101,60,101,160;b:240,60,240,160 ! subcatoverlay "
                  "! videoconvert ! capsfilter caps=video/x-raw,format=GRAY8");
  for (const char* name : kFormats) {
    const cv::Mat out =
        harness.pixels(harness.push(harness.frame(plain, gst_video_format_from_string(name))));
    std::vector<int> bright;
    for (int x = 0; x < plain.cols; ++x) {
      if (out.at<uint8_t>(120, x) > 128) bright.push_back(x);
    }
    EXPECT_THAT(bright, ElementsAre(100, 101, 239, 240)) << name;
  }
}

TEST_F(Downstream, MarkupInALabelStaysText) {
  const auto drawn = [](const std::string& label) {
    Model model = *load_model(shapes_model());
    model.mixtures[1].label = label;
    save_model(model, "m.subcat");
    Harness harness("subcatdetect n-threads=1 model=m.subcat ! subcatoverlay");
    const auto out = harness.push(wheel_at());
    EXPECT_EQ(record_of(out)["objects"].at(0)["label"], label);
    return harness.pixels(out);
  };
  EXPECT_GT(cv::norm(drawn("<span>\"a\"</span>"), drawn("\"a\"")), 0);
}

TEST_F(Downstream, JsonReportsUnwritableFilesAndLeavesWholeLines) {
  const std::string launch = "videotestsrc ! subcatjson location=";
  EXPECT_THAT(problems_of(launch + "no/log ! fakesink"), HasSubstr("no/log: cannot be written"));
  EXPECT_THAT(problems_of(launch + "/dev/full ! fakesink"), HasSubstr("No space left"));
  shell("gst-launch-1.0 -q " + launch +
        "log ! fakesink & until [ -s log ] || ! kill -0 $!; do sleep 0.05; done; kill -9 $!; wait");
  EXPECT_THAT(contents("log"), testing::EndsWith("}\n"));
  EXPECT_EQ(json_lines(contents("log")).at(0),
            Json::parse(R"({"frame":0,"pts":0.0,"width":320,"height":240,"analyzed":false})"));
}

TEST_F(Downstream, JsonKeepsAnExistingFileUntilAFrameComes) {
  const std::string old = R"({"frame":0,"earlier":")" + std::string(999, 'x') + "\"}\n";
  write("log", old);
  problems_of("filesrc location=gone ! decodebin ! subcatjson location=log ! fakesink");
  problems_of("videotestsrc num-buffers=0 ! subcatjson location=log ! fakesink");
  EXPECT_EQ(contents("log"), old);
  Harness("subcatjson location=log").push(wheel_at());
  EXPECT_EQ(json_lines(contents("log")).size(), 1);
}

TEST_F(Downstream, TheSceneIsAnnouncedWhenItChanges) {
  Harness harness("subcatscene top-k=1 model=" + textures_model());
  for (const std::string label : {"stripes", "dots", ""}) {
    Json record;
    for (int i = 0; i < 5; ++i)
      record = harness.record(label.empty() ? cv::Mat(99, 131, CV_8U, 16) : texture(label, {131, 99}, 4));
    const std::string wanted = label.empty() ? "unknown" : label == "dots" ? "spotted" : "patterned";
    EXPECT_EQ(record["scene_label"], wanted);
    EXPECT_EQ(record["scene"].size(), 1);
    EXPECT_THAT(harness.messages(GST_MESSAGE_ELEMENT),
                ElementsAre(HasSubstr("scene-label=(string)" + wanted)));
  }
}

TEST_F(Downstream, JsonReplacesNoModelAndNoCamerasHistory) {
  const std::string history = R"({"frame":0,"time":"2020-01-01T00:00:00Z"})"
                              "\n";
  write("history", history);
  write("model", contents(shapes_model()));
  EXPECT_THAT(problems_of("videotestsrc num-buffers=1 ! subcatjson location=model ! fakesink"),
              HasSubstr("is a model"));
  EXPECT_TRUE(contents("model") == contents(shapes_model()));
  Harness("subcatjson location=history").push(wheel_at());
  EXPECT_THAT(contents("history"), testing::StartsWith(history + "{"));
}

TEST_F(Downstream, ModelAndLabelsAreSwitchedTogetherInEitherOrder) {
  for (const auto& [first, second] : {std::pair("model", "labels"), {"labels", "model"}}) {
    const std::map<std::string, std::string> values = {{"model", lamps_model()}, {"labels", "red"}};
    Harness harness(detect("labels=wheel"));
    harness.push(wheel_at());
    g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(harness.get()->element), "detect");
    g_object_set(element, first, values.at(first).c_str(), second, values.at(second).c_str(), nullptr);
    const auto out =
        harness.push(harness.frame(lamp_picture("red", {240, 160}, kWheel), GST_VIDEO_FORMAT_BGR));
    EXPECT_EQ(record_of(out)["objects"].at(0)["label"], "red");
    EXPECT_THAT(harness.messages(GST_MESSAGE_WARNING), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace subcat::test
