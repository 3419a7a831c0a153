// Behaviour across threads. These also run under ThreadSanitizer.
#include <thread>

#include "harness.h"
#include "picture/image_file.h"
#include "subcat/pyramid.h"

namespace subcat::test {
namespace {

using Threads = Workspace;

TEST_F(Threads, LateResultsCarryTheTimeOfTheirFrame) {
  for (const std::string& launch :
       {detect("mode=async"), "subcathog ! " + detect("mode=async raw=true") + " ! subcatcalibrate",
        scene("mode=async")}) {
    Harness harness(launch, true);
    harness.frame(wheel_at());
    harness.seek(100 * GST_SECOND, 7 * GST_SECOND);
    EXPECT_EQ(harness.record(wheel_at())["analyzed"], false);
    harness.drain();
    const Json record = harness.record(clutter({240, 160}, 1));
    EXPECT_EQ(record["analyzed_pts"], 7.0);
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
  harness.drain();
  EXPECT_EQ(harness.record(wheel_at())["analyzed"], false);
}

TEST_F(Threads, ALiveFrameWaitsForItsResultUnlessTheStreamFallsBehind) {
  Harness harness(detect(), true);
  harness.caps_fields = "framerate=1/1000";
  EXPECT_EQ(harness.record(wheel_at())["analyzed"], true);
  gst_harness_set_time(harness.get(), 5000 * GST_SECOND);
  EXPECT_EQ(harness.record(wheel_at())["analyzed"], false);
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

// No queue here: ThreadSanitizer cannot see GLib's locks, and would take each buffer that it hands on for a
// race.
TEST_F(Threads, PropertiesChangeWhileFramesFlow) {
  write("copy.subcat", contents(shapes_model()));
  Harness harness("subcathog ! " + detect("mode=async") + " ! subcatdetect n-threads=1 model=copy.subcat ! " +
                      scene("") +
                      " ! subcattrack ! subcatcount name=count ! tee name=both ! subcatredact "
                      "name=redact ! fakesink async=false both. ! identity",
                  true);
  const std::jthread meddler([&](const std::stop_token& stop) {
    for (int i = 0; !stop.stop_requested(); ++i) {
      harness.set("detect", "model", i % 2 == 0 ? "copy.subcat" : shapes_model());
      harness.set("detect", "mode", i % 3 == 0 ? "sync" : "async");
      harness.set("detect", "reuse", i % 5 == 0 ? "true" : "false");
      harness.set("redact", "labels", i % 2 == 0 ? "wheel" : "");
      harness.set("scene", "model", textures_model());
      harness.set("count", "lines", "a:0,0,9," + std::to_string(i % 99));
    }
  });
  const cv::Mat picture = wheel_at();
  for (int i = 0; i < 100; ++i) ASSERT_TRUE(harness.push(picture));
  EXPECT_THAT(harness.messages(GST_MESSAGE_ERROR), testing::IsEmpty());
}

TEST_F(Threads, PyramidTilesFilledFromManyThreadsEqualTheWholeLevel) {
  const cv::Mat picture = clutter({203, 151}, 3);
  const Pyramid whole({train::as_view(picture)});
  const Pyramid tiled({train::as_view(picture)});
  for (const int level : {-9, -3, 0, 6}) {
    const FeatureMap& wanted = whole.level(level);
    const auto compare = [&](int first) {
      for (int y = first; y < wanted.rows(); y += 2) {
        for (int x = wanted.columns() - 1; x >= 0; x -= 3) {
          const uint8_t* cell = tiled.level(level, CellArea::at({x, y}, 1, 1)).at({x, y});
          ASSERT_TRUE(std::equal(cell, cell + kChannels, wanted.at({x, y}))) << level << ' ' << x << ' ' << y;
        }
      }
    };
    const std::jthread other(compare, 1);
    compare(0);
  }
  EXPECT_LE(tiled.cells_computed(), whole.cells_computed());
}

}  // namespace
}  // namespace subcat::test
