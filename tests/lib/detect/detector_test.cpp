#include "subcat/detector.h"

#include "detect/hog/scoring.h"
#include "exhaustive.h"
#include "generated.h"
#include "picture/image_file.h"
#include "workspace.h"

namespace subcat::test {
namespace {

constexpr Box kWheel{60, 40, 64, 64};

std::vector<Detection> find_shapes(const cv::Mat& picture, const ScanOptions& options = {},
                                   const NmsOptions& merge = {}) {
  return Detector(load_model(shapes_model()), options).detect({train::as_view(picture)}, merge);
}

cv::Mat two_shapes() {
  cv::Mat picture = wheel_picture({321, 243}, kWheel);
  draw_object(picture, "house", {170, 80, 120, 120});
  return picture;
}

TEST(Detector, FindsEachObjectOnceWithATightBox) {
  const auto found = find_shapes(two_shapes());
  ASSERT_EQ(found.size(), 2);
  for (const Detection& object : found) {
    EXPECT_GT(iou(object.box, object.label == "wheel" ? kWheel : Box{170, 80, 120, 120}), 0.8);
  }
  EXPECT_NE(found[0].label, found[1].label);
}

TEST(Detector, FindsAnObjectCutOffByTheEdge) {
  const auto found =
      find_shapes(wheel_picture({200, 150}, {-16, 30, 80, 80}), {.labels = {"wheel"}}, {.threshold = 0});
  ASSERT_FALSE(found.empty());
  EXPECT_GT(iou(found[0].box, {0, 30, 64, 80}), 0.7);
  EXPECT_GE(found[0].box.x, 0);
}

TEST(Detector, ObeysLabelsHeightsAndLimits) {
  const cv::Mat picture = two_shapes();
  const auto only = [](const char* label) {
    return testing::ElementsAre(testing::Field(&Detection::label, label));
  };
  EXPECT_THAT(find_shapes(picture, {.labels = {"house"}}), only("house"));
  EXPECT_THAT(find_shapes(picture, {.min_height = 110}), only("house"));
  EXPECT_THAT(find_shapes(picture, {.max_height = 70}), only("wheel"));
  EXPECT_EQ(find_shapes(picture, {}, {.max_detections = 1}).size(), 1);
  EXPECT_THAT(error_of([&] { find_shapes(picture, {.labels = {"cat"}}); }),
              HasSubstr("it has: house, wheel"));
  EXPECT_THAT(error_of([&] { find_shapes(picture, {.min_height = 90, .max_height = 50}); }),
              HasSubstr("above the maximum"));
}

TEST(Detector, ResultsDoNotDependOnThreadsOrEarlierFrames) {
  const cv::Mat picture = two_shapes();
  const auto wanted = Detector(load_model(shapes_model()), {.threads = 1}).scan({train::as_view(picture)});
  Detector detector(load_model(shapes_model()), {.threads = 4});
  for (const cv::Size size : {cv::Size(1, 1), {2, 300}, {300, 1}, {7, 9}, {300, 100}, {767, 64}}) {
    for (const Detection& object : detector.detect({train::as_view(clutter(size, 1))}, {.threshold = 0})) {
      EXPECT_EQ(object.box, clipped(object.box, size.width, size.height));
    }
    EXPECT_EQ(detector.scan(FrameView{train::as_view(picture)}), wanted);
  }
}

TEST(Detector, EveryCandidateScoresWhatExhaustiveFloatScoringGivesIt) {
  const auto model = load_model(shapes_model());
  const cv::Mat picture = two_shapes();
  const Pyramid pyramid({train::as_view(picture)});
  const auto all = scan_exhaustively(*model, pyramid);
  const auto candidates = Detector(model).scan(pyramid);
  ASSERT_FALSE(candidates.empty());
  for (const Candidate& candidate : candidates) {
    EXPECT_TRUE(std::any_of(all.begin(), all.end(), [&](const Candidate& other) {
      return other.mixture == candidate.mixture && other.subcategory == candidate.subcategory &&
             std::abs(other.score - candidate.score) < 1e-3 && iou(other.box, candidate.box) > 0.97;
    }));
  }
  EXPECT_EQ(calibrate(*model, candidates).accepted.size(), calibrate(*model, all).accepted.size());
}

TEST(Detector, ReuseKeepsStillObjectsAndFollowsMovesFadesAndCuts) {
  Detector detector(load_model(shapes_model()), {.reuse = true});
  const auto expect_as_afresh = [&](const cv::Mat& picture) {
    const auto found = detector.detect({train::as_view(picture)});
    const auto wanted = find_shapes(picture);
    ASSERT_EQ(found.size(), wanted.size());
    for (size_t i = 0; i < found.size(); ++i) EXPECT_GT(iou(found[i].box, wanted[i].box), 0.85);
  };
  for (const float x : {60.F, 60.F, 60.F, 66.F, 90.F, 200.F})
    expect_as_afresh(wheel_picture({320, 240}, {x, 40, 64, 64}));
  const cv::Mat empty = clutter({320, 240}, 77);
  expect_as_afresh(empty);
  const cv::Mat full = wheel_picture({320, 240}, kWheel);
  for (int step = 0; step < 60; ++step)
    detector.scan(FrameView{train::as_view(empty * (1 - step / 60.0) + full * (step / 60.0))});
  expect_as_afresh(full);
  expect_as_afresh(clutter({320, 240}, 5));
}

TEST(Detector, ReuseComputesLittleForAStillPicture) {
  Detector detector(load_model(shapes_model()), {.reuse = true});
  const cv::Mat picture = two_shapes();
  const Pyramid first({train::as_view(picture)});
  const Pyramid second({train::as_view(picture)});
  const auto candidates = detector.scan(first);
  EXPECT_EQ(detector.scan(second), candidates);
  EXPECT_LT(second.cells_computed(), first.cells_computed() / 10);
}

TEST(Pyramid, RefusesEmptyAndOversizedFrames) {
  Pyramid pyramid;
  EXPECT_THAT(error_of([&] { pyramid.reset({}); }), HasSubstr("0x0"));
  EXPECT_THAT(error_of([&] { pyramid.reset({{nullptr, kMaxFrameSide + 1, 1}}); }), HasSubstr("16384"));
}

TEST(Calibration, RanksBySigmoidBeforeMerging) {
  Model model{{{.label = "thing",
                .subcategories = {{.sigmoid = {-1, 3}}, {.sigmoid = {-1, -1}}},
                .threshold = 0.1F}}};
  const std::vector<Candidate> candidates = {
      {0, 0, 1, {0, 0, 50, 50}}, {0, 1, 0, {4, 0, 50, 50}}, {0, 1, -1, {90, 0, 50, 50}}};
  const auto found = calibrate(model, candidates).accepted;
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].subcategory, 1);
  EXPECT_EQ(found[0].score, 0);
  EXPECT_EQ(found[1].box.x, 90);
}

}  // namespace
}  // namespace subcat::test
