// A live source that strains the analysis, or on one thread outruns it.
#include <fmt/core.h>

#include "data.h"
#include "sections.h"
#include "train/common/statistics.h"
#include "video/pipeline.h"

namespace subcat::bench {
namespace {

struct Arrivals {
  std::vector<double> delays;  // In milliseconds.
  int analyzed = 0;
};

void on_frame(GstElement* sink, GstBuffer* buffer, GstPad* /*pad*/, Arrivals* arrivals) {
  arrivals->delays.push_back(
      1000 * (gst::to_seconds(gst_element_get_current_running_time(sink)) - gst::to_seconds(buffer->pts)));
  gboolean analyzed = FALSE;
  gst_structure_get_boolean(gst_custom_meta_get_structure(gst_buffer_get_custom_meta(buffer, "SubcatMeta")),
                            "analyzed", &analyzed);
  arrivals->analyzed += analyzed;
}

}  // namespace

void show_live() {
  constexpr int kFrames = 1800;
  constexpr int kTenSeconds = 300;
  fmt::print(
      "\n| 1080p at 30 fps for a minute | delivered | analysed | delay, first 10 s | last 10 s | worst "
      "|\n|---|--:|--:|--:|--:|--:|\n");
  for (const char* elements :
       {"subcatdetect min-height=40",
        "subcathog ! subcatdetect min-height=40 n-threads=1 raw=true ! subcatcalibrate"}) {
    Arrivals arrivals;
    {
      // The sink drops late frames, as a display does.
      tool::Pipeline pipeline(
          fmt::format("filesrc name=file ! decodebin ! videoscale ! video/x-raw,width=1920,height=1080 ! "
                      "imagefreeze is-live=true num-buffers={} ! video/x-raw,framerate=30/1 ! {} ! "
                      "fakesink name=sink sync=true qos=true max-lateness=20000000 signal-handoffs=true",
                      kFrames, elements),
          test::kVtest);
      g_object_set(pipeline.element("file"), "location", test::kVtest, nullptr);
      g_signal_connect(pipeline.element("sink"), "handoff", G_CALLBACK(on_frame), &arrivals);
      pipeline.play();
      pipeline.check(GST_CLOCK_TIME_NONE);
    }
    const std::vector<double>& delays = arrivals.delays;
    const ptrdiff_t span = std::min<ptrdiff_t>(kTenSeconds, std::ssize(delays));
    fmt::print("| `{}` | {:.1f}% | {:.0f}% | {:.0f} ms | {:.0f} ms | {:.0f} ms |\n", elements,
               100.0 * static_cast<double>(delays.size()) / kFrames, 100.0 * arrivals.analyzed / kFrames,
               train::quantile(std::vector(delays.begin(), delays.begin() + span), 0.5),
               train::quantile(std::vector(delays.end() - span, delays.end()), 0.5),
               train::quantile(delays, 1));
  }
}

}  // namespace subcat::bench
