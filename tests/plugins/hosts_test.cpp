// Apps that treat the bus, or load their libraries, in ways of their own.
#include "harness.h"

namespace subcat::test {
namespace {

using Bus = Workspace;
using Python = Workspace;

void push_frames(Harness& harness, int count) {
  const cv::Mat picture = clutter({8, 8}, 1);
  for (int i = 0; i < count; ++i) harness.push(picture);
}

TEST_F(Bus, StopsGrowingWhileNobodyReadsItAndStillTellsSyncListeners) {
  for (const std::string& launch : {detect(), detect("raw=true") + " ! subcatcalibrate"}) {
    Harness harness(launch);
    int heard = 0;
    gst_bus_enable_sync_message_emission(harness.bus());
    g_signal_connect(harness.bus(), "sync-message::element",
                     G_CALLBACK(+[](GstBus*, GstMessage*, int* count) { ++*count; }), &heard);
    push_frames(harness, 1300);
    EXPECT_EQ(heard, 1300);
    EXPECT_NEAR(harness.messages(GST_MESSAGE_ELEMENT).size(), 1000, 1);
    push_frames(harness, 5);
    EXPECT_EQ(harness.messages(GST_MESSAGE_ELEMENT).size(), 5);
  }
}

TEST_F(Bus, GivesASlowReaderEveryMessage) {
  Harness harness(detect());
  int read = 0;
  for (; read < 5; ++read) {
    push_frames(harness, 300);
    gst_message_unref(gst_bus_pop_filtered(harness.bus(), GST_MESSAGE_ELEMENT));
  }
  EXPECT_EQ(read + harness.messages(GST_MESSAGE_ELEMENT).size(), 1500);
}

TEST_F(Python, GetsErrorsOnTheBusWhicheverLibraryCameFirst) {
  write("app.py", R"(
import ctypes, sys
import gi
ctypes.CDLL(sys.argv[1])
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
for element in "subcatdetect model=gone", "subcatcount lines=a:1", "subcatjson location=/dev/full", "subcatredact":
    pipeline = Gst.parse_launch(f"videotestsrc ! {element} ! fakesink")
    pipeline.set_state(Gst.State.PLAYING)
    print(pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.ERROR).parse_error()[0].message)
    pipeline.set_state(Gst.State.NULL)
)");
  for (const std::string first : {"libstdc++.so.6", "libgstreamer-1.0.so.0"}) {
    EXPECT_THAT(output_of("/usr/bin/python3 app.py " + first),
                testing::ContainsRegex("gone.*line \"a.*No space left.*put subcatdetect upstream"));
  }
}

}  // namespace
}  // namespace subcat::test
