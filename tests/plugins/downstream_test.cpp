// The elements that use detections, and the scene classifier.
#include "harness.h"
#include "subcat/model.h"

namespace subcat::test {
namespace {

using testing::ElementsAre;
using Downstream = Workspace;

double change_in(const cv::Mat& before, const cv::Mat& after, const Box& box) {
  const cv::Rect area = cv::Rect2f(box.x, box.y, box.width, box.height);
  return cv::norm(before(area), after(area), cv::NORM_L1) / area.area();
}

// How much of the wheel's pattern is left, from 0 to 1.
double likeness(const cv::Mat& picture) {
  const cv::Rect inside(70, 50, 44, 44);
  cv::Mat a;
  cv::Mat b;
  wheel_at()(inside).convertTo(a, CV_32F, 1, -cv::mean(wheel_at()(inside))[0]);
  picture(inside).convertTo(b, CV_32F);
  return a.dot(b) / a.dot(a);
}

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
  EXPECT_EQ(record["lines"], Json::parse(R"({"door": {"forward": 1, "backward": 0}})"));
  EXPECT_EQ(record["zones"]["right"], 1);
  EXPECT_THAT(harness.messages(GST_MESSAGE_ELEMENT).back(), testing::StartsWith("subcat-count"));
  harness.seek();
  record = harness.record(wheel_at(30));
  EXPECT_EQ(record["objects"].at(0)["track"], 2);
  EXPECT_EQ(record["lines"]["door"]["backward"], 0);
}

TEST_F(Downstream, LinesWithoutATrackerAreAnError) {
  Harness harness(detect() + " ! subcatcount lines=door:1,1,9,9");
  EXPECT_FALSE(harness.push(wheel_at()));
  EXPECT_THAT(harness.messages(GST_MESSAGE_ERROR), ElementsAre(HasSubstr("subcattrack")));
}

TEST_F(Downstream, RedactionHidesTheObjectAndAMarginOnly) {
  for (const std::string method : {"blur", "pixelate", "fill"}) {
    for (const GstVideoFormat format :
         {GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_UYVY, GST_VIDEO_FORMAT_BGRx}) {
      Harness harness("subcathog ! " + detect("labels=wheel") + " ! subcatredact method=" + method);
      const cv::Mat out = harness.pixels(harness.push(harness.frame(wheel_at(), format)));
      EXPECT_LT(likeness(out), 0.2) << method;
      EXPECT_GT(change_in(wheel_at(), out, {52, 40, 6, 64}), 5);
      EXPECT_EQ(change_in(wheel_at(), out, {170, 0, 70, 160}), 0);
    }
  }
}

TEST_F(Downstream, RedactionFailsClosed) {
  for (const std::string& launch : {std::string("subcatredact"), detect("raw=true") + " ! subcatredact",
                                    detect() + " ! subcatredact labels=face"}) {
    Harness harness(launch);
    EXPECT_FALSE(harness.push(wheel_at())) << launch;
    EXPECT_EQ(harness.messages(GST_MESSAGE_ERROR).size(), 1);
  }
  Harness flipped(detect() + " ! videoflip video-direction=horiz ! subcatredact");
  EXPECT_LE(cv::norm(flipped.pixels(flipped.push(wheel_at())), cv::NORM_INF), 16);

  Harness strict(detect("inference-interval=3") + " ! subcatredact");
  Harness lenient(detect("inference-interval=3") + " ! subcattrack ! subcatredact max-age=150");
  for (int i = 0; i < 6; ++i) {
    EXPECT_EQ(strict.push(wheel_at()) != nullptr, i % 3 == 0);
    const auto out = lenient.push(wheel_at());
    EXPECT_EQ(out != nullptr, i % 3 < 2);
    EXPECT_TRUE(!out || likeness(lenient.pixels(out)) < 0.2);
  }
}

TEST_F(Downstream, RedactionUsesWeakCandidates) {
  Harness harness(detect("threshold=1") + " ! subcatredact");
  const auto out = harness.push(wheel_at());
  EXPECT_EQ(record_of(out)["objects"].size(), 0);
  EXPECT_LT(likeness(harness.pixels(out)), 0.2);
}

TEST_F(Downstream, ASlowLiveStreamGivesFewerFramesEachRedactedByItsOwnResult) {
  Harness harness(detect("mode=async") + " ! subcatredact method=fill", true);
  const std::array pictures = {wheel_at(10), wheel_at(160), wheel_at(85)};
  for (int i = 0, delivered = 0; delivered < 6; ++i) {
    ASSERT_LT(i, 200000);
    const auto out = harness.push(pictures.at(i % 3));
    if (!out) continue;
    ++delivered;
    const cv::Mat pixels = harness.pixels(out);
    EXPECT_EQ(cv::countNonZero(pixels == 225), 0) << "the wheel's own grey shows";
    EXPECT_GT(cv::mean(pixels)[0], 50) << "it is blank";
  }
}

TEST_F(Downstream, TheOverlayHoldsBoxesForABoundedTime) {
  Harness harness(detect("inference-interval=100") + " ! subcatoverlay hold=250");
  for (int i = 0; i < 5; ++i)
    EXPECT_EQ(cv::norm(harness.pixels(harness.push(wheel_at())), wheel_at()) > 0, i < 3) << i;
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
  const std::string launch = "gst-launch-1.0 -q videotestsrc ! subcatjson location=";
  EXPECT_THAT(failure_of(launch + "no/log ! fakesink"), HasSubstr("no/log: cannot be written"));
  EXPECT_THAT(failure_of(launch + "/dev/full ! fakesink"), HasSubstr("No space left"));
  shell(launch + "log ! fakesink & until [ -s log ] || ! kill -0 $!; do sleep 0.05; done; kill -9 $!; wait");
  EXPECT_THAT(contents("log"), testing::EndsWith("}\n"));
  EXPECT_EQ(json_lines(contents("log")).at(0),
            Json::parse(R"({"frame":0,"pts":0.0,"width":320,"height":240,"analyzed":false})"));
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

}  // namespace
}  // namespace subcat::test
