// The bundled models on real pictures. The figures that the docs give are printed on the way.
#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <set>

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

  static double ids_in(const Sequence& frames) {
    std::set<int64_t> ids;
    for (const auto& objects : frames) {
      for (const Detection& object : objects) ids.insert(object.track);
    }
    return static_cast<double>(ids.size());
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
    return iou(walker.box, {255, 218, 30, 90}) > 0.6;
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

// Within `error`, besides what chance explains.
void expect_probabilities(const Json& tenths, double error) {
  ASSERT_EQ(tenths.size(), 10);
  for (const Json& tenth : tenths) {
    const double count = tenth["detections"];
    if (count < 50) continue;
    fmt::print("{}\n", tenth.dump());
    const double confidence = tenth["confidence"];
    const double chance = 2 * std::sqrt(confidence * (1 - confidence) / count);
    EXPECT_NEAR(tenth["right"].get<double>(), confidence, error + chance);
  }
}

TEST(BundledFiles, StayUnderFifteenMegabytes) {
  uintmax_t bytes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("models")))
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  EXPECT_THAT(bytes, testing::AllOf(testing::Gt(1'000'000), testing::Lt(15'000'000)));
}

TEST_F(Bundled, ALabelChoosesItsModel) {
  output_of(fmt::format("ffmpeg -v error -i {} -frames:v 1 street.png", kVtest));
  for (const auto& [labels, model] :
       {std::pair("--label face", "face"), {"--label car --label person", "voc20"}}) {
    const std::string detect = fmt::format("subcat detect street.png --threshold 0 {}", labels);
    EXPECT_EQ(output_of(detect), output_of(detect + " --model " + model));
  }
}

TEST_F(Bundled, FaceOnWider) {
  REQUIRE_DATA(data_path("faces"));
  const Json result = eval("face", "faces/val.json");
  EXPECT_GE(report("AP", result["mean_ap"]), 88);
  expect_probabilities(result["labels"]["face"]["reliability"], 0.1);
}

TEST_F(Bundled, RedactionCoversTheFacesOfWider) {
  REQUIRE_DATA(data_path("faces"));
  output_of("subcat redact --method fill -o hidden " + data_path("faces/val").string());
  const Json coco = Json::parse(contents(data_path("faces/val.json")));
  double faces = 0, hidden = 0, half_hidden = 0, touched = 0, others = 0;
  for (const Json& image : coco["images"]) {
    const std::filesystem::path name = image["file_name"].get<std::string>();
    const cv::Mat black = cv::imread("hidden" / name.filename(), cv::IMREAD_GRAYSCALE) < 8;
    cv::Mat other(black.size(), CV_8U, 255);
    for (const Json& face : coco["annotations"]) {
      if (face["image_id"] != image["id"]) continue;
      const std::vector<float> v = face["bbox"];
      const cv::Rect area = cv::Rect(cv::Rect2f(v[0], v[1], v[2], v[3])) & cv::Rect({}, black.size());
      other(area) = 0;
      if (face["iscrowd"] == 1) continue;
      const double share = cv::mean(black(area))[0] / 255;
      ++faces;
      hidden += share >= 0.9 ? 1 : 0;
      half_hidden += share >= 0.5 ? 1 : 0;
    }
    other &= cv::imread(data_path("faces") / name, cv::IMREAD_GRAYSCALE) >= 16;
    touched += cv::countNonZero(other & black);
    others += cv::countNonZero(other);
  }
  EXPECT_GE(report("faces at least 90% hidden", 100 * hidden / faces), 94.5);
  EXPECT_GE(report("faces at least half hidden", 100 * half_hidden / faces), 96.5);
  EXPECT_LT(report("other pixels touched", 100 * touched / others), 10);
}

TEST_F(Bundled, PeopleInPhotos) {
  REQUIRE_DATA(data_path("inria"));
  REQUIRE_DATA(data_path("voc2007"));
  EXPECT_GE(report("pedestrian on INRIA", eval("pedestrian", "inria/test.json")["mean_ap"]), 91.5);
  EXPECT_GE(report("person on INRIA", eval("person", "inria/test.json")["mean_ap"]), 94);
  const Json result = eval("person", "voc2007");
  EXPECT_GE(report("person on VOC", result["mean_ap"]), 64.5);
  expect_probabilities(result["labels"]["person"]["reliability"], 0.05);
}

TEST_F(Bundled, PeopleOnVtest) {
  REQUIRE_DATA(data_path(kVtestTruth));
  for (const auto& [model, least] : {std::pair("person", 91), {"pedestrian", 89}}) {
    const Sequence found = objects_in(json_lines(output_of(on_vtest(
        fmt::format("subcatdetect model={} threshold=0 max-detections=0 ! subcatjson ! fakesink", model)))));
    const auto curve = detection_curve(found, read_mot(data_path(kVtestTruth)));
    EXPECT_GE(report(model, train::average_precision(curve)), least);
    const train::CurvePoint point = train::point_at(curve, load_model(model)->mixtures[0].threshold);
    EXPECT_GE(report("recall", 100 * point.recall), 81.5);
    EXPECT_GE(report("precision", 100 * point.precision), 92);
  }
}

TEST_F(Bundled, AReleasedNetworkOfVersion2GivesWhatItGave) {
  const std::string detect = "subcat detect --threshold 0.1 --model " +
                             source_path("tests/fixtures/person-v2.subcat").string() + " " +
                             (std::filesystem::path(kVtest).parent_path() / "basketball").string();
  const std::vector<Json> wanted = json_lines(contents(source_path("tests/fixtures/person-v2.json")));
  EXPECT_EQ(Json::parse(output_of(detect + "1.png --min-height 40"))["objects"], wanted.at(0));
  EXPECT_EQ(Json::parse(output_of(detect + "2.png --min-height 120 --max-height 500"))["objects"],
            wanted.at(1));
}

TEST_F(Bundled, AdaptationKeepsThePeopleOrIsRefused) {
  REQUIRE_DATA(data_path("clips/motorway.avi"));
  output_of(fmt::format(
      "ffmpeg -v error -i {} -vf fps=0.25 -c:v mjpeg -q:v 2 people.avi -i {} -map 1:v -t 8 road.avi", kVtest,
      data_path("clips/motorway.avi").string()));
  const auto count = [](const std::string& arguments) {
    return std::stoi(output_of("subcat detect " + arguments + " | jq -s '[.[].objects[]] | length'"));
  };
  output_of("subcat train --from person --negatives road.avi -o road.subcat");
  EXPECT_LT(count("road.avi --model road.subcat"), count("road.avi") / 10);
  EXPECT_GT(count("people.avi --model road.subcat"), 0.95 * count("people.avi"));
  EXPECT_THAT(failure_of("subcat train --from person --negatives people.avi -o lost.subcat"),
              HasSubstr("seem to show"));
  EXPECT_FALSE(std::filesystem::exists("lost.subcat"));
}

TEST_F(Bundled, IdsLastOnTwoClips) {
  REQUIRE_DATA(data_path("tud-stadtmitte"));
  struct Clip {
    std::string video, truth;
    double least_idf1;
  };
  for (const Clip& clip : {Clip{kVtest, kVtestTruth, 87.5},
                           {data_path("tud-stadtmitte/video.mp4"), "tud-stadtmitte/gt.txt", 80}}) {
    const Sequence truth = read_mot(data_path(clip.truth));
    for (const std::string model : {"person", "pedestrian"}) {
      output_of(
          fmt::format("subcat detect {} --model {} --track --export mot -o tracks.txt", clip.video, model));
      Sequence found = read_mot("tracks.txt");
      found.resize(truth.size());
      const TrackingScore score = score_tracks(found, truth);
      EXPECT_GE(report(model + " IDF1, " + clip.truth, score.idf1), clip.least_idf1);
      report("MOTA", score.mota);
      EXPECT_LE(report("ids", ids_in(found)), 1.5 * report("people", ids_in(truth)));
    }
  }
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
  EXPECT_GE(report("MOTA", score_tracks(objects_in(records), truth).mota), 85.5);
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
  EXPECT_GE(report("true boxes at least 90% hidden", 100 * covered / boxes), 94.5);
}

TEST_F(Bundled, Scenes15InTheToolAndTheElement) {
  REQUIRE_DATA(data_path("scene15"));
  const double tool = report("mean accuracy", eval("scenes15", "scene15/test")["mean_accuracy"]);
  EXPECT_GE(tool, 90.5);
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
  EXPECT_GE(report("through the element", element), 89.5);
}

TEST_F(Bundled, Voc20OnVal) {
  REQUIRE_DATA(data_path("voc2007"));
  const Json result = eval("voc20", "voc2007");
  EXPECT_EQ(result["labels"].size(), 20);
  EXPECT_GE(report("mean AP", result["mean_ap_11_point"]), 41);
  EXPECT_GE(result["labels"]["car"]["ap_11_point"], 60);
  for (const auto& [label, figures] : result["labels"].items()) {
    SCOPED_TRACE(label);
    report(label, figures["ap_11_point"]);
    expect_probabilities(figures["reliability"], label == "person" ? 0.1 : 0.05);
  }
}

TEST_F(Bundled, CocoCountsTheVehiclesOnAMotorway) {
  REQUIRE_DATA(data_path("clips/motorway.avi"));
  const Json totals =
      Json::parse(output_of(fmt::format("subcat count {} --model coco --label car --label truck --label bus "
                                        "--line road:30%,60%,100%,60% | tail -n 1",
                                        data_path("clips/motorway.avi").string())))["lines"]["road"];
  EXPECT_NEAR(report("vehicles, of 22", totals["forward"]), 22, 2);
  EXPECT_EQ(totals["backward"], 0);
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
