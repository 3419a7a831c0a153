// ffmpeg makes the clips and reads the results, so that the tool is never its own judge.
#pragma once

#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>

#include "generated.h"
#include "workspace.h"

namespace subcat::test {

/// In "in.mp4", which has AAC sound, a wheel rolls from left to right for a second. "m.subcat" finds it.
class Clips : public Workspace {
 protected:
  static constexpr int kFrames = 10;

  Clips() {
    write("m.subcat", contents(shapes_model()));
    std::filesystem::create_directory("frames");
    for (int i = 0; i < kFrames; ++i)
      cv::imwrite(fmt::format("frames/{}.png", i), wheel_picture({240, 160}, wheel_at(i)));
    ffmpeg(
        "-r 10 -i frames/%d.png -f lavfi -i sine=d=1 -pix_fmt yuv420p -preset ultrafast -g 2 -movflags "
        "faststart in.mp4");
  }

  static Box wheel_at(int frame) { return {static_cast<float>(30 + 12 * frame), 40, 64, 64}; }

  static void ffmpeg(const std::string& arguments) { output_of("ffmpeg -nostdin -v error -y " + arguments); }

  static Json probe(const std::string& file) {
    return Json::parse(
        output_of("ffprobe -v error -count_frames -show_streams -show_format -of json " + file));
  }

  static int frames_in(const std::string& file) {
    return std::stoi(probe(file)["streams"].at(0)["nb_read_frames"].get<std::string>());
  }

  static std::vector<double> times_in(const std::string& file, const std::string& stream = "v") {
    const Json packets = Json::parse(output_of(fmt::format(
        "ffprobe -v error -select_streams {} -show_entries packet=pts_time -of json {}", stream, file)));
    std::vector<double> times;
    for (const Json& packet : packets["packets"])
      times.push_back(std::stod(packet["pts_time"].get<std::string>()));
    return times;
  }

  static cv::Mat first_frame_of(const std::string& file) {
    ffmpeg("-i " + file + " -frames:v 1 first.png");
    return cv::imread("first.png");
  }

  static std::string detect(const std::string& arguments) {
    return "subcat detect --model m.subcat --label wheel " + arguments;
  }
  static std::string redact(const std::string& arguments) {
    return "subcat redact --model m.subcat " + arguments;
  }

  /// Expects the wheel of "in.mp4", in its place in each frame.
  static void expect_rolling_wheel(const std::string& input) {
    const std::vector<Json> records = json_lines(output_of(detect(input)));
    ASSERT_EQ(records.size(), kFrames) << input;
    for (int i = 0; i < kFrames; ++i) {
      EXPECT_EQ(records[i]["width"], 240) << input;
      ASSERT_EQ(records[i]["objects"].size(), 1) << input;
      const Json& wheel = records[i]["objects"][0];
      EXPECT_GT(iou({wheel["x"], wheel["y"], wheel["width"], wheel["height"]}, wheel_at(i)), 0.7) << input;
    }
  }
};

}  // namespace subcat::test
