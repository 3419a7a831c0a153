// The commands that use a finished model.
#include <opencv2/imgcodecs.hpp>

#include "generated.h"
#include "subcat/model.h"
#include "workspace.h"

namespace subcat::test {
namespace {

class Commands : public Workspace {
 protected:
  Commands() {
    write_detection_set("set", 3, 2);
    write("m.subcat", contents(shapes_model()));
  }
};

TEST_F(Commands, DetectGoesThroughFoldersAndPastBadFiles) {
  write("set/1.png", "no picture");
  const Finished run = shell("subcat detect --model m.subcat --label wheel -o out set gone.avi");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, testing::ContainsRegex("set/1.png: not a picture.*gone.avi: No such file"));
  const std::vector<Json> records = json_lines(run.out);
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[1]["source"], "set/2.png");
  EXPECT_EQ(records[1]["objects"].size(), 1);
  EXPECT_GT(cv::norm(cv::imread("out/2.png"), cv::imread("set/2.png")), 0);
}

TEST_F(Commands, DetectNeverOverwritesItsInput) {
  EXPECT_THAT(failure_of("subcat detect --model m.subcat -o set set"), HasSubstr("would overwrite"));
}

TEST_F(Commands, TheToolEqualsTheElementAndAnnotatesInEveryContainer) {
  output_of(
      "gst-launch-1.0 -q multifilesrc location=set/%d.png caps=image/png,framerate=5/1 ! pngdec ! "
      "videoconvert ! video/x-raw,format=I420 ! "
      "jpegenc ! avimux ! filesink location=in.avi");
  const auto wanted =
      json_lines(output_of("gst-launch-1.0 -q filesrc location=in.avi ! decodebin ! subcatdetect "
                           "model=m.subcat ! subcatjson ! fakesink"));
  ASSERT_EQ(wanted.at(2)["objects"].size(), 2);
  for (const std::string output : {"out.avi", "out.mkv", "out.mov", "out.mp4", "out.webm"}) {
    std::vector<Json> records = json_lines(output_of("subcat detect --model m.subcat in.avi -o " + output));
    for (Json& record : records) record.erase("source");
    EXPECT_EQ(records, wanted);
    EXPECT_EQ(json_lines(output_of("subcat detect --model m.subcat " + output)).size(), 3) << output;
  }
  write("bad.avi", "no video");
  EXPECT_THAT(failure_of("subcat detect --model m.subcat bad.avi"), HasSubstr("bad.avi: "));
}

TEST_F(Commands, MergeJoinsLabelsAndRefusesRepeats) {
  const auto both = load_model("m.subcat");
  save_model(Model{{both->mixtures[0]}}, "a.subcat");
  save_model(Model{{both->mixtures[1]}}, "b.subcat");
  output_of("subcat merge a.subcat b.subcat -o ab.subcat");
  EXPECT_TRUE(*load_model("ab.subcat") == *both);
  EXPECT_THAT(failure_of("subcat merge a.subcat m.subcat -o x.subcat"),
              HasSubstr("\"house\" is also in a.subcat"));
}

TEST_F(Commands, PagesAreSelfContainedAndKeepLabelsAsText) {
  Model model = *load_model("m.subcat");
  model.mixtures[1].label = "<script>";
  save_model(model, "m.subcat");
  output_of("sed -i 's/wheel/\\&lt;script\\&gt;/' set/*.xml");
  EXPECT_THAT(output_of("subcat inspect m.subcat set --html inspect.html"), HasSubstr("parts of"));
  output_of("subcat eval --model m.subcat set --html eval.html");
  for (const char* file : {"inspect.html", "eval.html"}) {
    const std::string page = contents(file);
    EXPECT_THAT(page, testing::AllOf(HasSubstr("&lt;script&gt;"), HasSubstr("<svg"),
                                     testing::Not(HasSubstr("<script")), testing::Not(HasSubstr("://"))));
  }
  EXPECT_THAT(contents("inspect.html"), HasSubstr("mean of"));

  write_scene_set("scenes", 2, 3);
  output_of("subcat inspect " + textures_model() +
            " scenes --html inspect.html && subcat eval scenes --html eval.html --model " + textures_model());
  EXPECT_THAT(contents("inspect.html"),
              testing::AllOf(HasSubstr("patterned / stripes"), HasSubstr("data:image/jpeg")));
  EXPECT_THAT(contents("eval.html"), HasSubstr("mean accuracy 100"));
}

}  // namespace
}  // namespace subcat::test
