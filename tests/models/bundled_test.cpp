// The bundled models on real pictures. The figures that the docs give are printed on the way.
#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "subcat/counter.h"
#include "subcat/model.h"
#include "video_truth.h"
#include "workspace.h"

namespace subcat::test {
namespace {

class Bundled : public Workspace {
 protected:
  static double report(const std::string& name, double value) {
    fmt::print("{}: {:.1f}\n", name, value);
    return value;
  }

  static Json eval(const std::string& model, const std::string& data) {
    return Json::parse(output_of("subcat eval --json --model " + model + " " + data_path(data).string()));
  }

  static std::string on_vtest(const std::string& elements) {
    return fmt::format("gst-launch-1.0 -q filesrc location={} ! decodebin ! {}", kVtest, elements);
  }

  static Sequence objects_in(const std::vector<Json>& records) {
    Sequence frames;
    for (const Json& record : records) {
      frames.emplace_back();
      for (const Json& o : record["objects"]) {
        frames.back().push_back({.confidence = o["confidence"],
                                 .box = {o["x"], o["y"], o["width"], o["height"]},
                                 .track = o.value("track", 0)});
      }
    }
    return frames;
  }
};

TEST_F(Bundled, TheDemoFindsTheWalkers) {
  const std::string said = output_of("SUBCAT_DEMO_DIR=. " + source_path("dev").string() + " demo");
  EXPECT_THAT(said, testing::AllOf(HasSubstr("vtest.webm"), HasSubstr("vtest.jsonl")));
  EXPECT_GT(std::filesystem::file_size("vtest.webm"), 1'000'000);
  const Sequence found = objects_in(json_lines(contents("vtest.jsonl")));
  ASSERT_EQ(found.size(), 795);
  EXPECT_TRUE(std::any_of(found[0].begin(), found[0].end(), [](const Detection& walker) {
    return overlap(walker.box, {255, 218, 30, 90}) > 0.6;
  }));
  for (const auto& people : found)
    EXPECT_THAT(people.size(), testing::AllOf(testing::Ge(1), testing::Le(10)));
}

TEST_F(Bundled, TheDemoTakesTheUsersVideo) {
  output_of(fmt::format("ffmpeg -v error -i {} -t 1.5 -c copy 'my clip.avi'", kVtest));
  output_of("SUBCAT_DEMO_DIR=out " + source_path("dev").string() + " demo 'my clip.avi'");
  EXPECT_GE(json_lines(contents("out/my clip.jsonl")).at(10)["objects"].size(), 2);
  EXPECT_THAT(failure_of(source_path("dev").string() + " demo gone.avi"),
              HasSubstr("gone.avi: no such file"));
}

TEST_F(Bundled, PersonOnInria) {
  REQUIRE_DATA(data_path("inria"));
  EXPECT_GE(report("AP", eval("person", "inria/test.json")["mean_ap"]), 91.5);
}

TEST_F(Bundled, PersonOnVtest) {
  REQUIRE_DATA(data_path(kVtestTruth));
  const Sequence found = objects_in(
      json_lines(output_of(on_vtest("subcatdetect threshold=0 max-detections=0 ! subcatjson ! fakesink"))));
  const auto curve = detection_curve(found, read_mot(data_path(kVtestTruth)));
  EXPECT_GE(report("AP", train::average_precision(curve)), 89);
  const train::CurvePoint point = train::point_at(curve, load_model("person")->mixtures[0].threshold);
  EXPECT_GE(report("recall", 100 * point.recall), 81.5);
  EXPECT_GE(report("precision", 100 * point.precision), 95.5);
}

TEST_F(Bundled, TracksAndCountsOnVtest) {
  REQUIRE_DATA(data_path(kVtestTruth));
  const Sequence truth = read_mot(data_path(kVtestTruth));
  const std::string lines = "left:250,0,250,576;right:550,0,550,576;across:0,260,768,260";
  const auto run = [&](int interval) {
    return json_lines(output_of(on_vtest(fmt::format(
        "subcatdetect inference-interval={} ! subcattrack ! subcatcount lines='{}' ! subcatjson ! fakesink",
        interval, lines))));
  };
  const std::vector<Json> records = run(1);
  const TrackingScore score = score_tracks(objects_in(records), truth);
  EXPECT_GE(report("MOTA", score.mota), 85.5);
  EXPECT_GE(report("IDF1", score.idf1), 79.5);
  EXPECT_GE(report("MOTA at every third frame", score_tracks(objects_in(run(3)), truth).mota), 81.5);

  // Every change of side of a true box's centre is a crossing.
  for (const auto& [name, points, shares] : parse_lines(lines)) {
    std::map<int64_t, bool> sides;
    int crossings = 0;
    for (const auto& people : truth) {
      for (const Detection& person : people) {
        const bool side =
            name == "across" ? person.box.center_y() > points[0].y : person.box.center_x() > points[0].x;
        crossings += std::exchange(sides.emplace(person.track, side).first->second, side) != side ? 1 : 0;
      }
    }
    const Json& counted = records.back()["lines"][name];
    EXPECT_NEAR(report(name, counted["forward"].get<int>() + counted["backward"].get<int>()),
                report(name + ", true", crossings), 1);
  }
}

TEST_F(Bundled, RedactionCoversThePeopleOnVtest) {
  REQUIRE_DATA(data_path(kVtestTruth));
  output_of(
      on_vtest("subcatdetect ! subcattrack ! subcatredact method=fill ! videoconvert ! videoscale method=0 ! "
               "video/x-raw,format=GRAY8,width=384,height=288 ! filesink location=grey"));
  std::string grey = contents("grey");
  const Sequence truth = read_mot(data_path(kVtestTruth));
  ASSERT_EQ(grey.size(), truth.size() * 384 * 288);
  double covered = 0;
  double boxes = 0;
  for (size_t i = 0; i < truth.size(); ++i) {
    const cv::Mat frame(288, 384, CV_8U, &grey[i * 384 * 288]);
    for (const Detection& person : truth[i]) {
      const Box box = clipped(person.box, 768, 576);
      const cv::Rect area = cv::Rect(cv::Rect2f(box.x / 2, box.y / 2, box.width / 2, box.height / 2)) &
                            cv::Rect(0, 0, 384, 288);
      covered += cv::countNonZero(frame(area) > 16) <= area.area() / 10 ? 1 : 0;
      ++boxes;
    }
  }
  EXPECT_GE(report("true boxes at least 90% hidden", 100 * covered / boxes), 95);
}

TEST_F(Bundled, Scenes15InTheToolAndTheElement) {
  REQUIRE_DATA(data_path("scene15"));
  const double tool = report("mean accuracy", eval("scenes15", "scene15/test")["mean_accuracy"]);
  EXPECT_GE(tool, 84.5);
  double element = 0;
  for (const auto& label : std::filesystem::directory_iterator(data_path("scene15/test"))) {
    int count = 0;
    for (const auto& picture : std::filesystem::directory_iterator(label))
      write(fmt::format("{}.jpg", count++), contents(picture));
    const auto records = json_lines(
        output_of(fmt::format("gst-launch-1.0 -q multifilesrc location=%d.jpg num-buffers={} "
                              "caps=image/jpeg,framerate=1/1 ! jpegdec ! videoconvert ! videoscale ! "
                              "video/x-raw,format=I420,width=640,height=480,pixel-aspect-ratio=1/1 ! "
                              "subcatscene smoothing=0 ! subcatjson ! fakesink",
                              count)));
    for (const Json& record : records)
      element += record["scene_label"] == label.path().filename().string() ? 100.0 / 15 / count : 0;
  }
  EXPECT_GE(report("through the element", element), 83.7);
}

void expect_probabilities(const Json& tenths) {
  ASSERT_EQ(tenths.size(), 10);
  for (const Json& tenth : tenths) {
    if (tenth["detections"] < 50) continue;
    fmt::print("{}\n", tenth.dump());
    EXPECT_NEAR(tenth["right"].get<double>(), tenth["confidence"].get<double>(), 0.1);
  }
}

TEST_F(Bundled, Voc20OnVal) {
  REQUIRE_DATA(data_path("voc2007"));
  EXPECT_LE(std::filesystem::file_size(source_path("models/voc20.subcat")), 8'000'000);
  const Json result = eval("voc20", "voc2007");
  EXPECT_EQ(result["labels"].size(), 20);
  EXPECT_GE(report("mean AP", result["mean_ap_11_point"]), 33.5);
  EXPECT_GE(result["labels"]["horse"]["ap_11_point"], 61.5);
  EXPECT_GE(result["labels"]["car"]["ap_11_point"], 59.7);
  for (const auto& [label, figures] : result["labels"].items()) {
    SCOPED_TRACE(label);
    // docs/accuracy.md states by how much person misses this.
    if (label != "person") expect_probabilities(figures["reliability"]);
  }
}

TEST_F(Bundled, FourPhotosTeachFaces) {
  REQUIRE_DATA(data_path("dlib-faces"));
  for (const std::string features : {"hog", "net"}) {
    output_of("subcat train -o m.subcat --features " + features + " " +
              data_path("dlib-faces/training.xml").string());
    // A network's training differs between CPUs, and one of the 25 faces is 4 points.
    EXPECT_GE(report(features + " AP", eval("m.subcat", "dlib-faces/testing.xml")["mean_ap"]),
              features == "hog" ? 98.5 : 95);
  }
}

}  // namespace
}  // namespace subcat::test
