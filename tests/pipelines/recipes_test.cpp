// Runs everything in pipelines/ as a user would. tests/cameras has rtsp.sh.
#include <opencv2/imgcodecs.hpp>

#include "generated.h"
#include "workspace.h"

namespace subcat::test {
namespace {

std::string recipe(const std::string& name) { return source_path("pipelines/" + name).string() + ' '; }

std::string frames_of(const std::string& pattern) {
  return "multifilesrc location=" + pattern +
         " caps=image/png,framerate=10/1 ! pngdec ! videoconvert ! video/x-raw,format=I420 ! jpegenc";
}

// A wheel rolls from left to right in "a clip.avi".
class Recipes : public Workspace {
 protected:
  static constexpr int kFrames = 20;

  Recipes() {
    for (int i = 0; i < kFrames; ++i)
      cv::imwrite(std::to_string(i) + ".png",
                  wheel_picture({240, 160}, {static_cast<float>(30 + 6 * i), 40, 64, 64}));
    output_of("gst-launch-1.0 -q " + frames_of("%d.png") + " ! avimux ! filesink location='a clip.avi'");
  }

  static size_t wheels_in(const std::string& video) {
    size_t count = 0;
    const std::vector<Json> records =
        json_lines(output_of("subcat detect --label wheel --model " + shapes_model() + " " + video));
    for (const Json& record : records) count += record["objects"].size();
    EXPECT_EQ(records.size(), kFrames);
    return count;
  }
};

TEST_F(Recipes, Annotate) {
  output_of(recipe("annotate.sh") + "'a clip.avi' out.webm log " + shapes_model());
  EXPECT_EQ(json_lines(contents("log")).at(kFrames - 1)["objects"].at(0)["track"], 1);
  EXPECT_EQ(wheels_in("out.webm"), kFrames);
}

TEST_F(Recipes, Count) {
  EXPECT_EQ(output_of(recipe("count.sh") + "'a clip.avi' 'front door:120,0,120,160;up:120,160,120,0' " +
                      shapes_model()),
            R"({"front door":{"forward":1,"backward":0},"up":{"forward":0,"backward":1}})"
            "\n");
}

TEST_F(Recipes, Redact) {
  output_of(recipe("redact.sh") + "'a clip.avi' out.webm " + shapes_model());
  EXPECT_EQ(wheels_in("out.webm"), 0);
}

TEST_F(Recipes, RedactDropsTheSoundAndTakesAnyName) {
  output_of("ffmpeg -v error -i 'a clip.avi' -f lavfi -i sine=d=2 -c:v copy ./-in.mkv");
  output_of(recipe("redact.sh") + "-in.mkv '-a ! b.webm' " + shapes_model());
  EXPECT_EQ(output_of("ffprobe -v error -show_entries stream=codec_type -of csv=p=0 './-a ! b.webm'"),
            "video\n");
}

TEST_F(Recipes, Cameras) {
  const std::string ends =
      "SOURCE='filesrc location=0.png ! pngdec ! imagefreeze is-live=true num-buffers=25' SINK='subcatjson ! "
      "fakesink' ";
  const Json tracked = json_lines(output_of(ends + recipe("camera.sh") + shapes_model())).at(24);
  EXPECT_EQ(tracked["objects"].at(0)["label"], "wheel");
  EXPECT_TRUE(json_lines(output_of(ends + recipe("camera-scene.sh"))).at(24).contains("scene_label"));
}

TEST_F(Recipes, SceneList) {
  for (int i = 0; i < kFrames; ++i)
    cv::imwrite(std::to_string(i) + ".png", texture(i < 10 ? "stripes" : "dots", {96, 96}, 1));
  output_of("gst-launch-1.0 -q " + frames_of("%d.png") + " ! avimux ! filesink location=scenes.avi");
  EXPECT_THAT(output_of(recipe("scene-list.sh") + "scenes.avi " + textures_model()),
              testing::MatchesRegex("0\tpatterned\n1(.[0-4])?\tspotted\n"));
}

TEST_F(Recipes, AppsReadBuffersAndTheBus) {
  for (const std::string& app : {recipe("appsink_app.py"), std::string(SUBCAT_APP_DIR "/appsink_app ")}) {
    write("log", output_of(app + "'a clip.avi' " + shapes_model()));
    EXPECT_EQ(output_of("grep -cE '^buffer: wheel [01]\\.[0-9]+ at [0-9]+,[0-9]+ ' log; grep -c '^bus: .* "
                        "has 1 objects' log"),
              "20\n20\n")
        << app;
    EXPECT_THAT(failure_of(app + "'a clip.avi' gone.subcat"), HasSubstr("gone.subcat"));
  }
}

TEST_F(Recipes, TheLibraryWorksAloneOnAMat) {
  EXPECT_THAT(output_of(SUBCAT_APP_DIR "/opencv_app 0.png " + shapes_model()),
              testing::MatchesRegex("wheel [0-9.]+ at [23].,[34]. [56].x[56].\n"));
}

}  // namespace
}  // namespace subcat::test
