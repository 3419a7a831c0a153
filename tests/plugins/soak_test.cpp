#include <malloc.h>

#include "harness.h"

namespace subcat::test {
namespace {

using Soak = Workspace;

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
  EXPECT_THAT(log, testing::Not(testing::ContainsRegex("object-alive, type-name=.string.[A-Z]")));
}

}  // namespace
}  // namespace subcat::test
