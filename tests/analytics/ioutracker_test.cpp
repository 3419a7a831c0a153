// Needs GStreamer 1.28.
#include <gst/analytics/analytics.h>
#include <gst/app/gstappsink.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

namespace {

constexpr int kFrames = 6;

struct Seen {
  int metas = 0;
  int boxes = 0;
  int classifications = 0;
  std::map<std::string, std::multiset<guint64>> tracks;  // By label.
};

void add_boxes(GstAnalyticsRelationMeta* meta, Seen& seen) {
  gpointer state = nullptr;
  for (GstAnalyticsMtd entry;
       gst_analytics_relation_meta_iterate(meta, &state, GST_ANALYTICS_MTD_TYPE_ANY, &entry);) {
    const GstAnalyticsMtdType type = gst_analytics_mtd_get_mtd_type(&entry);
    seen.classifications += type == gst_analytics_cls_mtd_get_mtd_type() ? 1 : 0;
    if (type != gst_analytics_od_mtd_get_mtd_type()) continue;
    ++seen.boxes;
    GstAnalyticsMtd track;
    if (!gst_analytics_relation_meta_get_direct_related(meta, entry.id, GST_ANALYTICS_REL_TYPE_ANY,
                                                        gst_analytics_tracking_mtd_get_mtd_type(), nullptr,
                                                        &track)) {
      continue;
    }
    guint64 id = 0;
    GstClockTime first = 0;
    GstClockTime last = 0;
    gboolean lost = FALSE;
    gst_analytics_tracking_mtd_get_info(&track, &id, &first, &last, &lost);
    seen.tracks[g_quark_to_string(gst_analytics_od_mtd_get_obj_type(&entry))].insert(id);
  }
}

// The picture holds a wheel and a house.
Seen run(const std::string& after_detector) {
  gst_init(nullptr, nullptr);
  const std::string launch = "filesrc location=" SUBCAT_SOURCE_DIR
                             "/tests/fixtures/shapes.png ! pngdec ! videoconvert ! imagefreeze num-buffers=" +
                             std::to_string(kFrames) +
                             " ! subcatdetect model=" SUBCAT_SOURCE_DIR "/tests/fixtures/shapes-v1.subcat " +
                             after_detector + " ! appsink name=sink sync=false";
  g_autoptr(GstElement) pipeline =
      gst_parse_launch_full(launch.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, nullptr);
  if (!pipeline) throw std::runtime_error("cannot build " + launch);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  Seen seen;
  while (GstSample* sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 30 * GST_SECOND)) {
    if (GstAnalyticsRelationMeta* meta =
            gst_buffer_get_analytics_relation_meta(gst_sample_get_buffer(sample))) {
      ++seen.metas;
      add_boxes(meta, seen);
    }
    gst_sample_unref(sample);
  }
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return seen;
}

TEST(Analytics, TheStockTrackerAndOursKeepOneIdForEachObject) {
  for (const char* tracker : {"! ioutracker", "! subcattrack"}) {
    Seen seen = run(tracker);
    EXPECT_EQ(seen.boxes, 2 * kFrames) << tracker;
    EXPECT_EQ(seen.classifications, 0);
    ASSERT_EQ(seen.tracks.size(), 2);
    for (const auto& [label, ids] : seen.tracks)
      EXPECT_EQ(ids.count(*ids.begin()), kFrames) << tracker << ' ' << label;
    EXPECT_NE(seen.tracks["wheel"], seen.tracks["house"]);
  }
}

TEST(Analytics, OnlyAnalysedFramesSayThatNothingIsThere) {
  const Seen seen = run("threshold=1 inference-interval=2");
  EXPECT_EQ(seen.metas, kFrames / 2);
  EXPECT_EQ(seen.boxes, 0);
}

TEST(Analytics, TheSceneIsAClassification) {
  EXPECT_EQ(
      run("! subcatscene model=" SUBCAT_SOURCE_DIR "/tests/fixtures/textures-v1.subcat").classifications,
      kFrames);
}

}  // namespace
