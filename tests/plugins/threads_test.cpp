// Behaviour across threads. These also run under ThreadSanitizer.
#include <malloc.h>

#include <thread>

#include "harness.h"

namespace subcat::test {
namespace {

using Threads = Workspace;
using Soak = Workspace;

std::string scene(const std::string& properties) {
  return "subcatscene name=scene model=" + textures_model() + " " + properties;
}

TEST_F(Threads, LateResultsCarryTheTimeOfTheirFrame) {
  for (const std::string& launch :
       {detect("mode=async"), "subcathog ! " + detect("mode=async raw=true") + " ! subcatcalibrate",
        scene("mode=async")}) {
    Harness harness(launch, true);
    EXPECT_EQ(harness.record(wheel_at())["analyzed"], false);
    const cv::Mat empty = clutter({240, 160}, 1);
    Json record;
    for (int i = 0; i < 200000 && record["analyzed"] != true; ++i) record = harness.record(empty);
    EXPECT_EQ(record["analyzed_pts"], 0.0);
    EXPECT_EQ(record.value("objects", Json::array()).size(), launch.starts_with("subcatscene") ? 0 : 1);
  }
}

TEST_F(Threads, LatencyIsReportedOnlyWhereFramesWait) {
  const auto latency = [](const std::string& mode, bool live) {
    Harness harness(detect("mode=" + mode), live);
    harness.push(wheel_at());
    return gst_harness_query_latency(harness.get());
  };
  EXPECT_EQ(latency("auto", false), 0);
  EXPECT_EQ(latency("async", true), 0);
  EXPECT_EQ(latency("auto", true), 150 * GST_MSECOND);
  EXPECT_GT(latency("sync", true), 0);
}

TEST_F(Threads, AResultFromBeforeASeekIsDropped) {
  Harness harness(detect("mode=async"), true);
  harness.push(wheel_at());
  harness.seek();
  const cv::Mat empty(160, 240, CV_8U, 90);
  Json record;
  for (int i = 0; i < 200000 && record["analyzed"] != true; ++i) record = harness.record(empty);
  EXPECT_EQ(record["objects"], Json::array());
}

TEST_F(Threads, FlushEndOfStreamAndShutdownDuringAnAnalysisDoNotHang) {
  const cv::Mat large = clutter({640, 480}, 1);
  for (int trial = 0; trial < 6; ++trial) {
    Harness harness("subcathog ! " + detect("mode=async") + " ! " + scene("mode=async"), true);
    EXPECT_TRUE(harness.push(large));
    if (trial % 3 == 1) harness.seek();
    EXPECT_TRUE(trial % 3 != 2 || gst_harness_push_event(harness.get(), gst_event_new_eos()));
  }
}

TEST_F(Threads, PropertiesChangeWhileFramesFlow) {
  write("copy.subcat", contents(shapes_model()));
  Harness harness("subcathog ! " + detect("mode=async") + " ! subcatdetect n-threads=1 model=copy.subcat ! " +
                      scene("") + " ! subcattrack ! subcatcount name=count",
                  true);
  const std::jthread meddler([&](const std::stop_token& stop) {
    for (int i = 0; !stop.stop_requested(); ++i) {
      harness.set("detect", "model", i % 2 == 0 ? "copy.subcat" : shapes_model());
      harness.set("detect", "mode", i % 3 == 0 ? "sync" : "async");
      harness.set("detect", "reuse", i % 5 == 0 ? "true" : "false");
      harness.set("scene", "model", textures_model());
      harness.set("count", "lines", "a:0,0,9," + std::to_string(i % 99));
    }
  });
  const cv::Mat picture = wheel_at();
  for (int i = 0; i < 100; ++i) ASSERT_TRUE(harness.push(picture));
  EXPECT_THAT(harness.messages(GST_MESSAGE_ERROR), testing::IsEmpty());
}

TEST_F(Soak, MemoryStaysFlatThroughSizeChangesSeeksAndModelSwaps) {
  write("copy.subcat", contents(shapes_model()));
  Harness harness(
      "subcathog ! " + detect("raw=true") + " ! subcatcalibrate ! " + scene("inference-interval=20") +
      " ! subcattrack ! subcatcount lines=a:9,0,9,40 ! subcatredact ! subcatjson location=/dev/null");
  const std::array pictures = {wheel_picture({48, 48}, {2, 2, 44, 44}), clutter({33, 21}, 1),
                               clutter({16, 40}, 2)};
  size_t settled = 0;
  for (int i = 0; i < 100000; ++i) {
    ASSERT_TRUE(harness.push(pictures.at(i / 50 % 3)));
    if (i % 100 != 0) continue;
    harness.seek();
    ASSERT_THAT(harness.messages(GST_MESSAGE_ERROR), testing::IsEmpty());
    if (i % 1000 == 0) harness.set("detect", "model", i % 2000 == 0 ? "copy.subcat" : shapes_model());
    if (i == 10000) settled = mallinfo2().uordblks;
  }
  EXPECT_LT(mallinfo2().uordblks, settled + (size_t{1} << 20));
}

TEST_F(Soak, TheLeaksTracerFindsNothing) {
  const auto trace = [](const std::string& elements) {
    const Finished run = shell(
        "GST_TRACERS=leaks GST_DEBUG=GST_TRACER:7 gst-launch-1.0 -q videotestsrc pattern=circular "
        "num-buffers=30 ! " +
        elements + " ! fakesink");
    EXPECT_EQ(run.status, 0) << run.err;
    return run.err;
  };
  const std::string log = trace("subcathog visualize=true ! " + detect("raw=true mode=async") +
                                " ! subcatcalibrate threshold=0 ! " + scene("") +
                                " ! subcattrack ! subcatcount lines=a:9,0,9,40 ! subcatjson location=log ! "
                                "subcatredact ! subcatoverlay");
  EXPECT_THAT(log, HasSubstr("object-alive.class"));
  EXPECT_THAT(log, testing::Not(HasSubstr("object-alive, ")));
}

}  // namespace
}  // namespace subcat::test
