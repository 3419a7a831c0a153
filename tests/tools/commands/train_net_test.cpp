#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>

#include "generated.h"
#include "subcat/model.h"
#include "workspace.h"

namespace subcat::test {
namespace {

class TrainNet : public Workspace {
 protected:
  TrainNet() {
    write_detection_set("seen", 10, 1);
    write_detection_set("unseen", 10, 2);
  }

  static double mean_ap(const std::string& model, const std::string& data = "unseen") {
    return Json::parse(output_of("subcat eval --json " + data + " --model " + model))["mean_ap"];
  }

  // The fixture's network is several times quicker to tune than the base.
  static std::string train_small(const std::string& arguments) {
    return "subcat train --from " + lamps_model() + " " + arguments;
  }
};

TEST_F(TrainNet, IsTheDefaultAndReportsWhatItMeasured) {
  const Finished run = shell("subcat train seen --effort 0.25 -o m.subcat");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, testing::ContainsRegex(
                           "held-out AP +threshold.*house.*wheel.*False alarms: [0-9]+ per 100.*gst-launch"));
  EXPECT_THAT(run.err, HasSubstr(" left)"));
  EXPECT_GT(mean_ap("m.subcat"), 95);
  output_of("cp seen/3.png unseen/renamed.png && cp seen/3.xml unseen/renamed.xml");
  EXPECT_THAT(shell("subcat eval --model m.subcat unseen").err,
              HasSubstr("trained on 1 of these 11 pictures"));
  EXPECT_EQ(json_lines(output_of("subcat detect --model m.subcat unseen/0.png")).at(0)["objects"].size(), 2);
  EXPECT_THAT(output_of("subcat inspect m.subcat seen --html m.html"), HasSubstr("net"));
  EXPECT_THAT(contents("m.html"), HasSubstr("mean of"));
}

TEST_F(TrainNet, NeitherThreadsNorAKillChangeTheFile) {
  const std::string train = train_small("seen -k 2 --effort 0.5 ");
  output_of(train + "--threads 1 -o a.subcat");
  write("b.subcat", contents(lamps_model()));
  shell(train +
        "-o b.subcat & until (($(ls b.subcat.resume/*.checkpoint | wc -l) > 1)) || ! kill -0 $!; do sleep "
        "0.005; done; kill -9 $!; wait");
  EXPECT_TRUE(contents("b.subcat") == contents(lamps_model()));
  EXPECT_THAT(shell(train + "--threads 4 -o b.subcat").err, HasSubstr("resumed"));
  EXPECT_TRUE(contents("a.subcat") == contents("b.subcat"));
  EXPECT_FALSE(std::filesystem::exists("b.subcat.resume"));
  EXPECT_EQ(load_model("a.subcat")->mixtures[0].subcategories.size(), 2);
  EXPECT_GT(mean_ap("a.subcat"), 80);
}

TEST_F(TrainNet, LearnsColorsOfTinyObjectsAndOfOnesThatFillThePicture) {
  for (const int side : {12, 126}) {
    write_lamp_set(fmt::format("seen{}", side), 10, 1, side, side + 2);
    write_lamp_set(fmt::format("unseen{}", side), 6, 2, side, side + 2);
    output_of(train_small(fmt::format("seen{} --effort 0.3 -o m.subcat", side)));
    EXPECT_GT(mean_ap("m.subcat", fmt::format("unseen{}", side)), 90) << side;
  }
}

TEST_F(TrainNet, TakesBoxesAndBackgroundsFromSeparateSets) {
  std::filesystem::create_directory("empty");
  for (int i = 0; i < 5; ++i) cv::imwrite(fmt::format("empty/{}.png", i), clutter({200, 120}, 500 + i));
  const Json report = Json::parse(output_of(
      train_small("--positives seen --negatives empty --label house --effort 0.5 --json -o m.subcat")));
  EXPECT_EQ(report["labels"]["house"]["boxes"], 10);
  EXPECT_GT(report["labels"]["house"]["held_out_ap"], 30);
  EXPECT_GT(mean_ap("m.subcat"), 50);
}

TEST_F(TrainNet, AModelThatFindsNothingIsNotSaved) {
  for (int i = 0; i < 10; ++i) cv::imwrite(fmt::format("seen/{}.png", i), cv::Mat(120, 200, CV_8U, 100));
  EXPECT_THAT(failure_of(train_small("seen --label wheel --effort 0.05 -o m.subcat")),
              HasSubstr("finds nothing of wheel"));
  EXPECT_FALSE(std::filesystem::exists("m.subcat"));
}

TEST_F(TrainNet, OptionsOfTheOtherFeaturesAreNamed) {
  const auto cause = [](const std::string& options) {
    return failure_of("subcat train seen -o m.subcat " + options);
  };
  EXPECT_THAT(cause("--features net --parts 3"), HasSubstr("--parts is for --features hog only"));
  EXPECT_THAT(cause("--root-only --effort 2"), HasSubstr("--effort is for --features net only"));
  EXPECT_THAT(cause("--from pedestrian"), HasSubstr("pedestrian: has no network"));
}

TEST_F(TrainNet, AdaptationLowersADecoyAndKeepsTheObjects) {
  std::filesystem::create_directory("footage");
  for (int i = 0; i < 9; ++i) {
    const Box decoy = Box::around(static_cast<float>(50 + 7 * i), 60, 60, 60);
    cv::Mat picture = lamp_picture("red", {160, 128}, decoy, 500 + i);
    picture(cv::Rect2f(decoy.x, decoy.y + 24, decoy.width, 12)) = cv::Scalar::all(250);
    cv::imwrite(i == 4 ? "decoy.png" : fmt::format("footage/{}.png", i), picture);
  }
  output_of(train_small("--negatives footage -o m.subcat"));
  const auto count = [](const std::string& model) {
    return Json::parse(output_of("subcat detect decoy.png --model " + model))["objects"].size();
  };
  EXPECT_EQ(count(lamps_model()), 1);
  EXPECT_EQ(count("m.subcat"), 0);
  write_lamp_set("lamps", 6, 2);
  EXPECT_GT(mean_ap("m.subcat", "lamps"), 95);
}

TEST_F(TrainNet, NamesTheLabelsThatAreDroppedOrSkipped) {
  EXPECT_THAT(shell(train_small("seen --effort 0.1 -o m.subcat")).err, HasSubstr("green, red"));
  write_lamp_set("mixed", 2, 1);
  write_detection_set("mixed/shapes", 2, 1);
  EXPECT_THAT(shell("subcat eval mixed --html page.html --model " + lamps_model()).err,
              HasSubstr("house (2)"));
  EXPECT_THAT(contents("page.html"), HasSubstr("house (2)"));
}

TEST_F(TrainNet, GivesNoFigureFromPicturesThatTheFirstModelLearned) {
  output_of(train_small("seen --effort 0.5 -o first.subcat"));
  EXPECT_THAT(output_of("subcat train seen --effort 0.2 --from first.subcat -o second.subcat"),
              HasSubstr("not measured"));
}

TEST_F(TrainNet, ARecipeTrainsFromRandomWeightsInStages) {
  write_lamp_set("lamps", 12, 1);
  write_lamp_set("held", 6, 3);
  write_lamp_set("more", 6, 2);
  write("r.yaml", R"(layers:
  - {channels: 16, size: 3, stride: 2}
  - {channels: 32, size: 3, stride: 2, linear: true, name: fine}
  - {channels: 32, size: 5, stride: 2, depthwise: true, name: coarse}
  - {channels: 32, size: 5, depthwise: true, linear: true}
  - {channels: 32, add: coarse, name: top, output: true}
  - {channels: 32, from: fine, add: top, output: true}
shared_boxes: true
steps: 120
crop_side: 192
learning_rate: 0.02
validation: held
held_out_until: 1
augmentation: {background: 0, mixup: 0}
---
augmentation: {tile: 0.5, occlude: 0.1, bad_light: 0.1, low_resolution: 0.1, motion_blur: 0.1, close_up: 0.1}
)");
  output_of("subcat train lamps --recipe r.yaml -o 1.subcat");
  EXPECT_THAT(output_of("subcat train lamps --recipe r.yaml --stage 2 --from 1.subcat --json -o 2.subcat"),
              HasSubstr("\"stage\":2"));
  EXPECT_THAT(output_of("subcat inspect 2.subcat"), HasSubstr("6 layers"));
  EXPECT_THAT(contents("2.subcat"), HasSubstr(R"("version":"3")"));
  EXPECT_GT(mean_ap("2.subcat", "more"), 80);
  output_of("subcat train lamps --from 2.subcat --label red -k 2 --effort 0.2 -o 3.subcat");
  EXPECT_GT(mean_ap("3.subcat", "more"), 80);
}

}  // namespace
}  // namespace subcat::test
