#include <opencv2/imgcodecs.hpp>

#include "generated.h"
#include "subcat/scene_model.h"
#include "workspace.h"

namespace subcat::test {
namespace {

class TrainScene : public Workspace {
 protected:
  TrainScene() {
    write_scene_set("set/train", 10, 1);
    write_scene_set("set/test", 6, 2);
  }

  static std::set<std::string> names(const std::string& file) {
    std::set<std::string> all;
    const auto model = load_scene_model(file);
    for (const SceneLabel& label : model->labels) {
      for (const SceneSubcategory& subcategory : label.subcategories)
        all.insert(label.name + " / " + subcategory.name);
    }
    return all;
  }
};

TEST_F(TrainScene, EveryMethodLearnsAndNamesItsSubcategories) {
  for (const std::string options :
       {"-k 2 --method softmax", "-k 2 --method svm", "-k 2 --method structural", "--init fine-labels"}) {
    output_of("subcat train-scene set --features gist -C 3 -o m.subcat " + options);
    EXPECT_EQ(Json::parse(output_of("subcat eval --json --model m.subcat set"))["mean_accuracy"], 100)
        << options;
    EXPECT_THAT(names("m.subcat"),
                testing::IsSupersetOf({"patterned / checks", "patterned / stripes", "spotted / dots"}))
        << options;
  }
}

TEST_F(TrainScene, LearnsARegionOfClipsAndRefusesWhatIsNoBetterThanChance) {
  // Each clip shows its label's texture on the left, and one of its own on the right.
  for (int clip = 0; clip < 12; ++clip) {
    cv::Mat picture;
    cv::hconcat(texture(clip % 2 ? "stripes" : "dots", {96, 96}, clip), clutter({96, 96}, clip), picture);
    cv::imwrite("still.png", picture);
    const std::string folder = clip % 2 ? "clips/open/" : "clips/shut/";
    std::filesystem::create_directories(folder);
    output_of("ffmpeg -v error -loop 1 -i still.png -frames:v 4 -q:v 2 " + folder + std::to_string(clip) +
              ".avi");
  }
  const std::string train = "subcat train-scene clips --features gist -k 1 -C 3 -o m.subcat --region ";
  EXPECT_THAT(failure_of(train + "50%,0,100%,100%"), HasSubstr("no better than chance"));
  EXPECT_FALSE(std::filesystem::exists("m.subcat"));
  EXPECT_THAT(output_of(train + "0,0,50%,100%"), HasSubstr("48 pictures"));
  EXPECT_EQ(load_scene_model("m.subcat")->region, "0,0,50%,100%");
  EXPECT_EQ(Json::parse(output_of("subcat classify --model m.subcat still.png"))["scene_label"], "open");
}

TEST_F(TrainScene, LearnsOnHogWords) {
  output_of("subcat train-scene set --features gist+hog -k 2 -C 3 -o m.subcat");
  EXPECT_FALSE(load_scene_model("m.subcat")->features.words.empty());
  EXPECT_EQ(Json::parse(output_of("subcat eval --json --model m.subcat set"))["mean_accuracy"], 100);
}

TEST_F(TrainScene, DefaultsLearnTheSameFileOnAnyNumberOfThreads) {
  output_of(
      "subcat train-scene set --threads 1 -o a.subcat && subcat train-scene set --threads 4 -o b.subcat && "
      "cmp a.subcat b.subcat");
  EXPECT_EQ(
      Json::parse(output_of("subcat classify --model a.subcat set/test/spotted/dots/0.png"))["scene_label"],
      "spotted");
}

TEST_F(TrainScene, TellsARedLampFromAGreenOne) {
  write_lamp_set("lamps/train", 16, 1, 24, 40);
  write_lamp_set("lamps/test", 20, 2, 24, 40);
  output_of("rm lamps/*/*/*.xml && subcat train-scene lamps -o m.subcat");
  EXPECT_EQ(Json::parse(output_of("subcat eval --json --model m.subcat lamps"))["mean_accuracy"], 100);
}

TEST_F(TrainScene, ATableGroupsCategoriesThatMayBeInSeveral) {
  output_of(
      "mkdir -p sun/s sun/c sun/d && cd set/train && mv */stripes ../../sun/s && mv */checks ../../sun/c && "
      "mv */dots ../../sun/d");
  write("groups.csv",
        "\xEF\xBB\xBF"
        "Category,Group\r\n/s/stripes,lines\r\n\r\n/c/checks,lines\r\n/c/checks,\"grids, "
        "all\"\r\ndots,\"grids, all\"\r\n");
  output_of("subcat train-scene sun --groups groups.csv --features gist --init fine-labels -C 3 -o m.subcat");
  EXPECT_THAT(names("m.subcat"), testing::ElementsAre("grids, all / checks", "grids, all / dots",
                                                      "lines / checks", "lines / stripes"));
}

TEST_F(TrainScene, GoesOnPastBadPicturesButNeedsTwoLabels) {
  write("set/train/spotted/dots/0.png", "no picture");
  output_of("mkdir set/train/empty set/train/rare && mv set/train/patterned/checks/0.png set/train/rare");
  const Finished run = shell("subcat train-scene set --features gist -k 3 -C 3 -o m.subcat");
  EXPECT_EQ(run.status, 0);
  for (const char* wanted :
       {"0.png: not a picture", "empty: holds no pictures", "\"rare\" has only 1 picture"})
    EXPECT_THAT(run.err, HasSubstr(wanted));
  EXPECT_THAT(failure_of("subcat train-scene set/train/spotted -o m.subcat"), HasSubstr("only one label"));
}

}  // namespace
}  // namespace subcat::test
