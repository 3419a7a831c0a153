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
