#include <dlib/optimization/max_cost_assignment.h>

#include <opencv2/imgproc.hpp>

#include "generated.h"
#include "picture/image_file.h"
#include "subcat/counter.h"
#include "subcat/tracker.h"
#include "track/assignment.h"
#include "train/common/random.h"
#include "video_truth.h"
#include "workspace.h"

namespace subcat::test {
namespace {

Detection walker(double x, double y = 100, int64_t track = 0) {
  return {.label = "person",
          .confidence = 0.9F,
          .box = Box::around(static_cast<float>(x), static_cast<float>(y), 30, 80),
          .track = track};
}

TEST(Assignment, GainsAsMuchAsDlibs) {
  train::Random random{1};
  for (int trial = 0; trial < 200; ++trial) {
    Eigen::MatrixXd gains(trial % 7, trial / 7 % 7);
    dlib::matrix<int> square = dlib::zeros_matrix<int>(7, 7);
    for (int i = 0; i < gains.size(); ++i) {
      gains(i) = random.between(-20, 50);
      square(i % gains.rows(), i / gains.rows()) = std::max(static_cast<int>(gains(i)), 0);
    }
    double total = 0;
    std::set<int> used;
    int row = 0;
    for (const int column : best_assignment(gains)) {
      if (column >= 0 && used.insert(column).second) total += gains(row, column);
      ++row;
    }
    EXPECT_EQ(total, dlib::assignment_cost(square, dlib::max_cost_assignment(square)));
  }
}

TEST(Tracker, GivesANewIdToALikeObjectThatEntersFarBehindOneThatLeft) {
  const cv::Mat frame(200, 400, CV_8U, 120);
  Tracker tracker;
  for (int i = 0; i <= 45; ++i) {
    Detections seen;
    if (i <= 20 || i >= 44) seen.accepted.push_back(walker(20 + 15 * (i <= 20 ? i : i - 44)));
    tracker.update(seen, train::as_frame(frame), i / 10.0);
  }
  EXPECT_EQ(tracker.objects_at(4.5, 400, 200).at(0).track, 2);
}

TEST(Tracker, ABoxAcrossAKnownObjectGetsAnIdOnlyIfItLasts) {
  Tracker tracker;
  for (int i = 0; i < 20; ++i) {
    Detections seen{{walker(100)}};
    if (i == 5 || i >= 12) seen.accepted.push_back(walker(120));
    tracker.update(seen, i / 25.0);
    const std::vector<Detection> objects = tracker.objects_at(i / 25.0, 400, 200);
    ASSERT_EQ(objects.size(), i < 14 ? 1 : 2) << i;
    EXPECT_EQ(objects.back().track, objects.size());
  }
}

TEST(Tracker, KeepsIdsThroughACrossing) {
  Tracker tracker;
  for (int i = 0; i <= 30; ++i) {
    Detections seen{{walker(100 + 6 * i), walker(280 - 6 * i, 104)}};
    if (std::abs(i - 15) < 2) seen.accepted.pop_back();
    tracker.update(seen, i / 10.0);
  }
  const auto objects = tracker.objects_at(3, 640, 480);
  ASSERT_EQ(objects.size(), 2);
  for (const Detection& object : objects)
    EXPECT_NEAR(object.box.center_x(), object.track == 1 ? 280 : 100, 3);
}

TEST(Tracker, PredictsAheadOfALateResultAndThenGivesUp) {
  Tracker tracker;
  for (int i = 0; i <= 10; ++i) tracker.update({{walker(100 + 5 * i)}}, i / 10.0);
  EXPECT_NEAR(tracker.objects_at(1.4, 640, 480).at(0).box.center_x(), 170, 2);
  tracker.update({}, 1.2);
  EXPECT_TRUE(tracker.objects_at(1.2, 640, 480).at(0).predicted);
  EXPECT_TRUE(tracker.objects_at(2, 640, 480).empty());
}

TEST(Tracker, FollowsPixelsThroughATurnBetweenAnalyses) {
  Tracker tracker;
  Box box{100, 40, 64, 64};
  for (int i = 0; i < 14; ++i) {
    box.x += i < 10 ? 4 : -4;
    if (i < 10) tracker.update({{{.box = box}}}, i / 10.0);
    tracker.follow({train::as_view(wheel_picture({240, 160}, box))}, i / 10.0);
    EXPECT_NEAR(tracker.objects_at(i / 10.0, 240, 160).at(0).box.x, box.x, 9) << i;
  }
}

TEST(Tracker, WeakDetectionsContinueTracksButStartNone) {
  Tracker tracker;
  for (int i = 0; i < 5; ++i) tracker.update({{walker(100)}}, i / 10.0);
  for (int i = 5; i < 15; ++i) tracker.update({{}, {walker(100), walker(400)}}, i / 10.0);
  const auto objects = tracker.objects_at(1.4, 640, 480);
  ASSERT_EQ(objects.size(), 1);
  EXPECT_FALSE(objects[0].predicted);
  tracker.reset();
  tracker.update({{walker(100)}}, 0);
  EXPECT_EQ(tracker.objects_at(0, 640, 480).at(0).track, 2);
}

TEST(Tracker, KeepsTheIdOfAnObjectThatMovesItsOwnWidthEachFrame) {
  for (const double rate : {10, 30, 60}) {
    Tracker tracker;
    for (int i = 0; i < 12; ++i) {
      tracker.update({{{.box = {static_cast<float>(44 * i + i % 2), 40, 40, 40}}}}, i / rate);
      const auto objects = tracker.objects_at(i / rate, 640, 480);
      ASSERT_EQ(objects.size(), 1);
      EXPECT_EQ(objects[0].track, 1);
      EXPECT_NEAR(objects[0].box.x, 44 * i, 4);
    }
  }
}

TEST(Tracker, TellsApartByLooksTwoWhoMeetAndTurnBack) {
  Tracker tracker;
  for (int i = 0; i <= 24; ++i) {
    const double apart = 4 * std::abs(i - 12);
    const Detections seen{{walker(200 - apart), walker(200 + apart)}};
    cv::Mat frame(200, 400, CV_8UC3, cv::Scalar::all(128));
    for (const int k : {0, 1}) {
      const Box& box = seen.accepted[k].box;
      frame(cv::Rect2f(box.x, box.y, box.width, box.height)) = cv::Scalar(200 * k, 40, 200 - 200 * k);
    }
    tracker.update(apart < 16 ? Detections() : seen, train::as_frame(frame), i / 10.0);
  }
  const auto objects = tracker.objects_at(2.4, 400, 200);
  ASSERT_EQ(objects.size(), 2);
  for (const Detection& object : objects)
    EXPECT_NEAR(object.box.center_x(), object.track == 1 ? 152 : 248, 8);
}

TEST(Tracker, AllowsForACameraThatJerks) {
  cv::Mat world = clutter({900, 480}, 3);
  cv::GaussianBlur(world, world, {}, 3);
  cv::normalize(world, world, 0, 255, cv::NORM_MINMAX);
  Tracker tracker;
  for (int i = 0; i < 12; ++i) {
    const int pan = i < 8 ? 0 : 48 * (i - 7);
    const cv::Mat frame = world({pan, 0, 640, 480});
    tracker.update({{walker(400 - pan), walker(448 - pan)}}, train::as_frame(frame), i / 25.0);
  }
  const auto objects = tracker.objects_at(11 / 25.0, 640, 480);
  ASSERT_EQ(objects.size(), 2);
  for (const Detection& object : objects) EXPECT_NEAR(object.box.center_x(), 160 + 48 * object.track, 4);
}

TEST(Counter, TimesAVisitThatDithersAndIsHiddenForAMoment) {
  Counter counter;
  counter.configure({}, parse_zones("till:50%,0,100%,0,100%,100%,50%,100%"), Anchor::kCenter);
  counter.set_frame_size(400, 200);
  std::vector<CountEvent> events;
  double time = 0;
  for (const double x : {150, 201, 199, 202, 250, -1, -1, 250, 100}) {
    counter.update(x < 0 ? std::vector<Detection>() : std::vector{walker(x, 100, 7)}, time += 0.5);
    std::ranges::copy(counter.counts().events, std::back_inserter(events));
    if (time == 2.5) {
      EXPECT_EQ(counter.counts().zones[0].dwell.at(7), 1.5);
      EXPECT_EQ(counter.counts().zones[0].labels.at("person"), 1);
    }
  }
  ASSERT_EQ(events.size(), 2);
  EXPECT_EQ(events[0].kind, CountEvent::Kind::kEnter);
  EXPECT_EQ(events[1].dwell, 3.5);
  EXPECT_EQ(counter.counts().zones[0].visits, 1);
}

TEST(Counter, RefusesAShapeWhollyOutsideTheFrame) {
  const auto error_for = [](const std::vector<Shape>& shapes) {
    return error_of([&] { shapes[0].placed(400, 200); });
  };
  EXPECT_THAT(error_for(parse_lines("a:500,0,500,200")), HasSubstr("outside the frame, which is 400x200"));
  EXPECT_THAT(error_for(parse_lines("a:350,-100,500,50")), HasSubstr("outside"));
  EXPECT_THAT(error_for(parse_zones("a:0,101%,9,101%,9,300")), HasSubstr("outside"));
  EXPECT_EQ(error_for(parse_lines("a:-50,100,900,100")), "no error");
  EXPECT_EQ(error_for(parse_areas("-9,-9,999,999")), "no error");
}

TEST(Counter, CountsEachDirectionOnceDespiteDithering) {
  Counter counter;
  counter.configure(parse_lines("door: 200,0,200,150"), parse_zones("left:0,0,150,0,150,150,0,150"),
                    Anchor::kCenter);
  double time = 0;
  for (const double x : {150, 199, 201, 199, 202, 198, 230, 260, 100, 260, 100}) {
    counter.update(std::array{walker(x, 100, 1), walker(x, 300, 2)}, time += 0.1);
  }
  EXPECT_EQ(counter.counts().lines[0].forward, 2);
  EXPECT_EQ(counter.counts().lines[0].backward, 2);
  EXPECT_EQ(counter.counts().zones[0].occupancy, 1);
}

TEST(Counter, NamesABadShape) {
  for (const char* text : {"door:1,2,3", "door:1,2,1,2", "door:1,2,x,4", "door:1,2,3,nan",
                           "door:0,0,1,1;door:2,2,3,3", "door"}) {
    EXPECT_THAT(error_of([&] { parse_lines(text); }), HasSubstr("line \"door")) << text;
  }
  EXPECT_THAT(error_of([] { parse_zones("till:0,0,5,5"); }), HasSubstr("three points"));
}

TEST(TrackingScore, CountsMissesFalseAlarmsAndSwitches) {
  const Sequence truth(4, {walker(100, 100, 1)});
  const TrackingScore score = score_tracks(
      {{walker(100, 100, 7)}, {walker(100, 100, 7)}, {walker(400, 100, 7)}, {walker(100, 100, 8)}}, truth);
  EXPECT_DOUBLE_EQ(score.mota, 25);
  EXPECT_DOUBLE_EQ(score.idf1, 50);
}

TEST(Tracker, GivesAnObjectOneTrackAndTheLabelThatItGetsMost) {
  Tracker tracker;
  for (int i = 0; i < 20; ++i) {
    Detection other = walker(101 + 3 * i);
    other.label = "dog";
    other.confidence = 0.6F;
    Detections seen{{walker(100 + 3 * i)}};
    if (i % 4 == 1) seen.accepted.push_back(other);
    if (i % 4 == 3) seen.accepted = {other};
    tracker.update(seen, i / 10.0);
    const std::vector<Detection> objects = tracker.objects_at(i / 10.0, 400, 200);
    ASSERT_EQ(objects.size(), 1) << i;
    EXPECT_EQ(objects[0].track, 1);
    EXPECT_EQ(objects[0].label, "person");
  }
}

// Ten frames a second, with a line down the middle and a zone over all.
std::vector<CountEvent::Kind> events_of(int frames, const std::function<std::optional<Box>(int)>& box_at) {
  Tracker tracker;
  Counter counter;
  counter.configure(parse_lines("a:200,0,200,200"), parse_zones("z:0,0,400,0,400,200,0,200"),
                    Anchor::kCenter);
  std::vector<CountEvent::Kind> kinds;
  for (int i = 0; i < frames; ++i) {
    Detections seen;
    if (const auto box = box_at(i))
      seen.accepted.push_back({.label = "car", .confidence = 0.9F, .box = *box});
    tracker.update(seen, i / 10.0);
    counter.update(tracker.objects_at(i / 10.0, 400, 200), i / 10.0);
    std::ranges::transform(counter.counts().events, std::back_inserter(kinds), &CountEvent::kind);
  }
  return kinds;
}

TEST(Counter, ABoxThatShrinksAndGrowsHasNotCrossed) {
  const auto partly_hidden = [](int i) {
    return Box{150, 50, static_cast<float>(std::clamp(6 * std::abs(i - 40), 60, 140)), 60};
  };
  EXPECT_THAT(events_of(80, partly_hidden), testing::ElementsAre(CountEvent::Kind::kEnter));
}

TEST(Counter, AParkedObjectThatIsHiddenForAWhileStays) {
  const auto hidden = [](int i) {
    return i < 50 || i > 150 ? std::optional(Box{50, 50, 90, 60}) : std::nullopt;
  };
  EXPECT_THAT(events_of(200, hidden), testing::ElementsAre(CountEvent::Kind::kEnter));
}

TEST(Counter, AGlimpseIsNoVisit) {
  const auto glimpse = [](int i) { return i < 2 ? std::optional(Box{50, 50, 90, 60}) : std::nullopt; };
  EXPECT_THAT(events_of(80, glimpse), testing::IsEmpty());
}

}  // namespace
}  // namespace subcat::test
