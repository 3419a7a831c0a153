// Needs GStreamer 1.28.
#include <gst/analytics/analytics.h>
#include <gst/app/gstappsink.h>
#include <gst/video/video.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

namespace {

constexpr int kFrames = 6;

struct Seen {
  int metas = 0;
  int boxes = 0;
  int classifications = 0;
  int lost = 0;
  int other_than_roi = 0;                                // Boxes whose id is not that of their ROI meta.
  std::map<std::string, std::multiset<guint64>> tracks;  // By label.
  std::multiset<std::pair<GstClockTime, GstClockTime>> lives;  // First and last seen.
};

void add_boxes(GstBuffer* buffer, GstAnalyticsRelationMeta* meta, Seen& seen) {
  gpointer state = nullptr;
  for (GstAnalyticsMtd entry;
       gst_analytics_relation_meta_iterate(meta, &state, GST_ANALYTICS_MTD_TYPE_ANY, &entry);) {
    const GstAnalyticsMtdType type = gst_analytics_mtd_get_mtd_type(&entry);
    seen.classifications += type == gst_analytics_cls_mtd_get_mtd_type() ? 1 : 0;
    guint64 id = 0;
    GstClockTime first = 0;
    GstClockTime last = 0;
    gboolean lost = FALSE;
    if (type == gst_analytics_tracking_mtd_get_mtd_type()) {
      gst_analytics_tracking_mtd_get_info(&entry, &id, &first, &last, &lost);
      seen.lost += lost;
    }
    if (type != gst_analytics_od_mtd_get_mtd_type()) continue;
    ++seen.boxes;
    const auto* roi = gst_buffer_get_video_region_of_interest_meta_id(buffer, static_cast<int>(entry.id));
    seen.other_than_roi += roi && roi->roi_type == gst_analytics_od_mtd_get_obj_type(&entry) ? 0 : 1;
    GstAnalyticsMtd track;
    if (!gst_analytics_relation_meta_get_direct_related(meta, entry.id, GST_ANALYTICS_REL_TYPE_ANY,
                                                        gst_analytics_tracking_mtd_get_mtd_type(), nullptr,
                                                        &track)) {
      continue;
    }
    gst_analytics_tracking_mtd_get_info(&track, &id, &first, &last, &lost);
    seen.lives.emplace(first, last);
    seen.tracks[g_quark_to_string(gst_analytics_od_mtd_get_obj_type(&entry))].insert(id);
  }
}

// The picture holds a wheel and a house. Its running time is 5 seconds ahead of its timestamps.
Seen run(const std::string& after_detector, const std::string& before_detector = "") {
  gst_init(nullptr, nullptr);
  const std::string launch =
      "filesrc location=" SUBCAT_SOURCE_DIR
      "/tests/fixtures/shapes.png ! pngdec ! videoconvert ! imagefreeze name=source num-buffers=" +
      std::to_string(kFrames) + before_detector +
      " ! subcatdetect model=" SUBCAT_SOURCE_DIR "/tests/fixtures/shapes-v1.subcat " + after_detector +
      " ! appsink name=sink sync=false";
  g_autoptr(GstElement) pipeline =
      gst_parse_launch_full(launch.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, nullptr);
  if (!pipeline) throw std::runtime_error("cannot build " + launch);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "source");
  gst_pad_set_offset(GST_PAD(source->srcpads->data), 5 * GST_SECOND);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  Seen seen;
  while (GstSample* sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 30 * GST_SECOND)) {
    if (GstAnalyticsRelationMeta* meta =
            gst_buffer_get_analytics_relation_meta(gst_sample_get_buffer(sample))) {
      ++seen.metas;
      add_boxes(gst_sample_get_buffer(sample), meta, seen);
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
    EXPECT_EQ(seen.other_than_roi, 0);
    ASSERT_EQ(seen.tracks.size(), 2);
    for (const auto& [label, ids] : seen.tracks)
      EXPECT_EQ(ids.count(*ids.begin()), kFrames) << tracker << ' ' << label;
    EXPECT_NE(seen.tracks["wheel"], seen.tracks["house"]);
  }
}

TEST(Analytics, TracksHaveTheTimesThatTheStockTrackerGives) {
  const Seen ours = run("! subcattrack");
  EXPECT_EQ(ours.lives, run("! ioutracker").lives);
  EXPECT_EQ(ours.lives.rbegin()->first, 5 * GST_SECOND);
  EXPECT_GT(ours.lives.rbegin()->second, 5 * GST_SECOND);
}

TEST(Analytics, ATrackThatEndsIsMarkedAsLostOnce) {
  const Seen seen = run("! subcattrack max-lost=0",
                        " ! mixer. videotestsrc pattern=black num-buffers=12 timestamp-offset=5000000000 ! "
                        "video/x-raw,width=2,height=2,framerate=25/1 ! mixer. compositor name=mixer "
                        "start-time-selection=first");
  EXPECT_EQ(seen.lost, 2);
}

TEST(Analytics, OnlyAnalysedFramesSayThatNothingIsThere) {
  const Seen seen = run("threshold=1 inference-interval=2");
  EXPECT_EQ(seen.metas, kFrames / 2);
  EXPECT_EQ(seen.boxes, 0);
}

TEST(Analytics, EachBoxHasItsRoisIdWhateverCameBefore) {
  const Seen seen = run("! subcattrack ! subcatdetect labels=house model=" SUBCAT_SOURCE_DIR
                        "/tests/fixtures/shapes-v1.subcat",
                        " ! subcatscene model=" SUBCAT_SOURCE_DIR "/tests/fixtures/textures-v1.subcat");
  EXPECT_EQ(seen.boxes, 3 * kFrames);
  EXPECT_EQ(seen.other_than_roi, 0);
  EXPECT_EQ(seen.classifications, kFrames);
}

TEST(Analytics, TheSceneIsAClassification) {
  EXPECT_EQ(
      run("! subcatscene model=" SUBCAT_SOURCE_DIR "/tests/fixtures/textures-v1.subcat").classifications,
      kFrames);
}

}  // namespace
