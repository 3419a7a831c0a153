// Streams whose timestamps are offset, missing, uneven or out of order.
#include "harness.h"

namespace subcat::test {
namespace {

using testing::ElementsAre;
using Time = Workspace;

gst::BufferPtr stamped(gst::BufferPtr buffer, GstClockTime pts, GstClockTime duration = GST_CLOCK_TIME_NONE) {
  buffer->pts = pts;
  buffer->duration = duration;
  return buffer;
}

TEST_F(Time, PtsIsThePositionInTheStream) {
  Harness harness(detect() + " ! subcatjson location=log");
  harness.frame(wheel_at());
  harness.seek(3600 * GST_SECOND, 2 * GST_SECOND);
  EXPECT_EQ(harness.record(wheel_at())["pts"], 2.0);
  harness.push(wheel_at());
  EXPECT_EQ(json_lines(contents("log")).at(1)["pts"], 2.1);
}

TEST_F(Time, EveryFrameComesOutWithItsTrackAndCountWhateverTheTimestamps) {
  const std::array<std::function<GstClockTime(int)>, 5> clocks = {
      [](int) { return GST_CLOCK_TIME_NONE; }, [](int) { return 0; },
      [](int i) { return i % 2 == 0 ? 100 * GST_MSECOND * i : GST_CLOCK_TIME_NONE; },
      [](int i) { return GST_MSECOND * (100 * i + 80 * (i % 2)); },
      [](int i) { return GST_MSECOND * (100 * i - (i >= 7 ? 400 : 0)); }};
  for (size_t kind = 0; kind < clocks.size(); ++kind) {
    Harness harness(detect() + " ! subcattrack ! subcatcount lines=door:120,0,120,160 ! subcatredact");
    harness.caps_fields = "framerate=0/1";
    Json record;
    for (int i = 0; i < 14; ++i) {
      const GstClockTime pts = clocks.at(kind)(i);
      const auto out = harness.push(stamped(harness.frame(wheel_at(static_cast<float>(60 + 4 * i))), pts));
      record = record_of(out);
      EXPECT_EQ(out->pts, pts);
      EXPECT_EQ(record["objects"].at(0)["track"], 1) << kind << ' ' << i;
    }
    EXPECT_EQ(record["lines"]["door"]["forward"], 1) << kind;
  }
}

TEST_F(Time, ALongStepBackEndsTheTracksButARepeatedSegmentDoesNot) {
  Harness harness(detect() + " ! subcattrack");
  const auto track_at = [&](int seconds) {
    return record_of(harness.push(stamped(harness.frame(wheel_at()), seconds * GST_SECOND)))["objects"].at(
        0)["track"];
  };
  EXPECT_EQ(track_at(60), 1);
  gst_harness_push_event(harness.get(),
                         gst_pad_get_sticky_event(harness.get()->sinkpad, GST_EVENT_SEGMENT, 0));
  EXPECT_EQ(track_at(61), 1);
  EXPECT_EQ(track_at(30), 2);
}

TEST_F(Time, BoxesAgeWhenTheTimestampsStandStill) {
  Harness harness(detect("inference-interval=9") + " ! subcatredact max-age=150");
  for (int i = 0; i < 4; ++i)
    EXPECT_EQ(harness.push(stamped(harness.frame(wheel_at()), 0)) != nullptr, i < 2) << i;
}

TEST_F(Time, AVariableRateDoesNotKeepChangingTheLatency) {
  for (const std::string& launch : {detect(), scene("")}) {
    Harness harness(launch, true);
    harness.caps_fields = "framerate=0/1";
    GstClockTime pts = 0;
    for (int i = 0; i < 30; ++i) {
      const GstClockTime duration = (30 + 7 * (i % 4)) * GST_MSECOND;
      harness.push(
          stamped(harness.frame(clutter({32, 32}, 1)), std::exchange(pts, pts + duration), duration));
    }
    EXPECT_THAT(harness.messages(GST_MESSAGE_LATENCY), ElementsAre("latency"));
  }
}

}  // namespace
}  // namespace subcat::test
