#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>

#include "generated.h"
#include "subcat/model.h"
#include "workspace.h"

namespace subcat::test {
namespace {

class Train : public Workspace {
 protected:
  Train() {
    write_detection_set("seen", 10, 1);
    write_detection_set("unseen", 10, 2);
  }

  static double mean_ap(const std::string& model) {
    return Json::parse(output_of("subcat eval --json unseen --model " + model))["mean_ap"];
  }
};

TEST_F(Train, LearnsTwoLabelsAndSaysHowToRunThem) {
  const Finished run = shell("subcat train seen --cells 20 -o 'my model.subcat'");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, testing::ContainsRegex("held-out AP +threshold.*house.*wheel"));
  EXPECT_THAT(run.err, HasSubstr(" left)"));
  EXPECT_GT(mean_ap("'my model.subcat'"), 95);
  std::string launch = run.out.substr(run.out.find("gst-launch-1.0"));
  launch.replace(launch.find("v4l2src"), 7, "-q filesrc location=unseen/0.png ! pngdec");
  launch.replace(launch.find("autovideosink"), 13, "subcatjson ! fakesink");
  EXPECT_EQ(json_lines(output_of(launch)).at(0)["objects"].size(), 2);
}

TEST_F(Train, EveryVariantLearns) {
  const auto variant = [](const std::string& options) {
    output_of("subcat train seen --label house --cells 20 -o m.subcat " + options);
    EXPECT_GT(mean_ap("m.subcat"), 90) << options;
    return load_model("m.subcat")->mixtures[0].subcategories;
  };
  const auto with_parts = variant("-k 2 --parts 3");
  EXPECT_EQ(with_parts.at(1).parts.size(), 3);
  EXPECT_EQ(with_parts[1].root, with_parts[0].root.mirrored());
  const auto roots = variant("-k 3 --root-only --init aspect --no-calibration");
  EXPECT_TRUE(roots.at(2).fine.empty());
  EXPECT_EQ(roots[0].sigmoid, roots[2].sigmoid);
}

TEST_F(Train, NeitherThreadsNorAKillChangeTheFile) {
  const std::string train = "subcat train seen --label wheel -k 2 --cells 20 ";
  output_of(train + "--threads 1 -o a.subcat");
  write("b.subcat", contents(shapes_model()));
  shell(train +
        "-o b.subcat & until compgen -G 'b.subcat.resume/*.checkpoint' || ! kill -0 $!; do sleep 0.01; done; "
        "kill -9 $!; wait");
  EXPECT_TRUE(contents("b.subcat") == contents(shapes_model()));
  EXPECT_THAT(shell(train + "--threads 4 -o b.subcat").err, HasSubstr("resumed"));
  EXPECT_TRUE(contents("a.subcat") == contents("b.subcat"));
  EXPECT_FALSE(std::filesystem::exists("b.subcat.resume"));
}

TEST_F(Train, TakesBoxesAndBackgroundsFromSeparateSets) {
  std::filesystem::create_directory("empty");
  for (int i = 0; i < 5; ++i) cv::imwrite(fmt::format("empty/{}.png", i), clutter({200, 120}, 500 + i));
  const std::string train = "subcat train --positives seen --label wheel --root-only -o m.subcat";
  EXPECT_THAT(failure_of(train), HasSubstr("--negatives"));
  output_of(train + " --negatives empty");
  EXPECT_GT(mean_ap("m.subcat"), 90);
}

TEST_F(Train, AModelThatFindsNothingIsCalledThatAndNotSaved) {
  for (int i = 0; i < 10; ++i) cv::imwrite(fmt::format("seen/{}.png", i), cv::Mat(120, 200, CV_8U, 100));
  EXPECT_THAT(failure_of("subcat train seen --label wheel --root-only --cells 12 -o m.subcat"),
              HasSubstr("finds nothing of wheel"));
  EXPECT_FALSE(std::filesystem::exists("m.subcat"));
}

TEST_F(Train, MistakesAreNamedBeforeAnyWork) {
  EXPECT_THAT(failure_of("subcat train seen --label cat -o m.subcat"), HasSubstr("it has: house, wheel"));
  EXPECT_THAT(failure_of("subcat train seen -o no/m.subcat"), HasSubstr("no/m.subcat: cannot be written"));
  EXPECT_THAT(failure_of("subcat train gone -o m.subcat"), HasSubstr("gone: No such file"));
  EXPECT_THAT(failure_of("subcat train seen --memory lots -o m.subcat"), HasSubstr("--memory lots"));
}

TEST_F(Train, AdaptationLowersADecoyAndKeepsTheObjects) {
  std::filesystem::create_directory("footage");
  for (int i = 0; i < 9; ++i) {
    cv::Mat picture = clutter({200, 120}, 500 + i);
    const Box decoy = Box::around(static_cast<float>(60 + 7 * i), 60, static_cast<float>(60 + 3 * i),
                                  static_cast<float>(60 + 3 * i));
    draw_object(picture, "wheel", decoy);
    picture(cv::Rect2f(decoy.x + decoy.width * 0.2F, decoy.y + decoy.height * 0.2F, decoy.width * 0.3F,
                       decoy.height * 0.6F)) = 225;
    cv::imwrite(i == 4 ? "decoy.png" : fmt::format("footage/{}.png", i < 4 ? i : i - 1), picture);
  }
  output_of(
      "gst-launch-1.0 -q multifilesrc location=footage/%d.png caps=image/png,framerate=5/1 ! pngdec ! "
      "videoconvert ! jpegenc ! avimux ! filesink location=f.avi");
  output_of("subcat train --negatives f.avi -o m.subcat --from " + shapes_model());
  const auto score = [](const std::string& model) {
    const Json objects = Json::parse(
        output_of("subcat detect --label wheel --threshold 0 decoy.png --model " + model))["objects"];
    return objects.empty() ? -1.2 : objects[0]["score"].get<double>();
  };
  EXPECT_LT(score("m.subcat"), score(shapes_model()) - 0.1);
  EXPECT_GT(mean_ap("m.subcat"), 95);
}

TEST_F(Train, FramesOfAVideoAreNeverInFilesWithNames) {
  output_of("mkdir scratch && ffmpeg -v error -f lavfi -i testsrc=s=96x64:r=5:d=1 clip.mkv");
  // It is killed while it holds the frames, which is for as long as it trains.
  const Finished run = shell(
      "TMPDIR=$PWD/scratch subcat train seen --negatives clip.mkv -o m.subcat & "
      "until ls -l /proc/$!/fd | grep scratch || ! kill -0 $!; do sleep 0.01; done; kill -9 $!; wait");
  EXPECT_THAT(run.out, HasSubstr("/scratch/"));
  EXPECT_TRUE(std::filesystem::is_empty("scratch"));
}

}  // namespace
}  // namespace subcat::test
