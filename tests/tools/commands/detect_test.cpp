#include <opencv2/imgproc.hpp>
#include <set>

#include "clips.h"

namespace subcat::test {
namespace {

using Detect = Clips;

TEST_F(Detect, GivesWhatTheElementsGive) {
  for (const auto& [option, element] : {std::pair("", ""), {"--track", "! subcattrack"}}) {
    const auto wanted = json_lines(
        output_of(fmt::format("gst-launch-1.0 -q filesrc location=in.mp4 ! decodebin ! subcatdetect "
                              "model=m.subcat labels=wheel {} ! subcatjson ! fakesink",
                              element)));
    std::vector<Json> records = json_lines(output_of(detect("in.mp4 ") + option));
    for (Json& record : records) record.erase("source");
    EXPECT_EQ(records, wanted);
    EXPECT_EQ(records.at(kFrames - 1)["objects"].at(0).value("track", 0), *option ? 1 : 0);
  }
}

TEST_F(Detect, ExportsTracksAsMotChallenge) {
  output_of(detect("in.mp4 --track --export mot -o out"));
  EXPECT_EQ(contents("out/in.txt"), output_of(detect("in.mp4 --export mot")));
  EXPECT_THAT(contents("out/in.txt"),
              testing::MatchesRegex("1,1,[23].,[34].,[56].,[56].,[01]....,-1,-1,-1\n2,1,(.*\n){9}"));
}

TEST_F(Detect, ExportsPicturesAndUnlikeFramesAsADataSet) {
  ffmpeg(
      "-loop 1 -t 3 -r 10 -i frames/0.png -loop 1 -t 0.2 -r 10 -i frames/9.png -filter_complex concat "
      "-pix_fmt yuv420p dull.mp4");
  for (const std::string format : {"coco", "yolo", "voc"}) {
    output_of(detect(fmt::format("dull.mp4 frames/4.png --frames 2 --export {0} -o {0}", format)));
    output_of(fmt::format("subcat convert {0} -o {0}.json", format));
    const Json set = Json::parse(contents(format + ".json"));
    std::set<int> places;
    for (const Json& box : set["annotations"])
      places.insert(cvRound((box["bbox"][0].get<double>() - 30) / 12));
    EXPECT_THAT(places, testing::ElementsAre(0, 4, 9)) << format;
  }
  EXPECT_THAT(failure_of(detect("in.mp4 --export yolo -o yolo")), HasSubstr("not a new or empty folder"));
}

TEST_F(Detect, DecodesALargePhotoReducedAndGivesItsOwnPixels) {
  cv::Mat large;
  cv::resize(lamp_picture("red", {640, 480}, {300, 200, 80, 80}), large, {}, 7, 7);
  cv::imwrite("large.jpg", large);
  const Json record = Json::parse(output_of("subcat detect large.jpg --label red --model " + lamps_model()));
  EXPECT_EQ(record["width"], 4480);
  const Json& lamp = record["objects"].at(0);
  EXPECT_GT(iou({lamp["x"], lamp["y"], lamp["width"], lamp["height"]}, {2100, 1400, 560, 560}), 0.7);
}

TEST_F(Detect, DrawsOnPicturesAndVideos) {
  output_of(detect("frames/0.png in.mp4 -o out"));
  for (const char* file : {"out/0.png", "out/in.mp4"}) {
    std::vector<cv::Mat> channels;
    cv::split(first_frame_of(file), channels);
    EXPECT_GT(cv::norm(channels[1], channels[2], cv::NORM_INF), 60) << file << " is still grey";
  }
}

}  // namespace
}  // namespace subcat::test
