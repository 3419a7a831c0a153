#include "generated.h"

#include <fmt/core.h>

#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace subcat::test {
namespace {

std::string voc_object(const std::string& label, int x, int y, int side) {
  return fmt::format(
      "<object><name>{}</name><bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></bndbox></"
      "object>\n",
      label, x + 1, y + 1, x + side, y + side);
}

}  // namespace

cv::Mat clutter(cv::Size size, int seed) {
  cv::RNG random(seed + 1);
  cv::Mat picture(size, CV_8U);
  random.fill(picture, cv::RNG::NORMAL, 140, 6);
  for (int i = 0; i < size.area() / 600; ++i) {
    const int x = random.uniform(0, size.width);
    const cv::Point from(x, random.uniform(0, size.height));
    const int dx = random.uniform(-40, 40);
    const cv::Point to = from + cv::Point(dx, random.uniform(-40, 40));
    cv::line(picture, from, to, random.uniform(60, 220), 1 + i % 6, cv::LINE_AA);
  }
  return picture;
}

void draw_object(cv::Mat& picture, const std::string& label, const Box& box) {
  const auto at = [&](double x, double y) {
    return cv::Point(cvRound(box.x + x * box.width), cvRound(box.y + y * box.height));
  };
  const int pen = std::max(2, cvRound(box.height / 14));
  if (label == "wheel") {
    const cv::Size radii(cvRound(box.width * 0.46), cvRound(box.height * 0.46));
    cv::ellipse(picture, at(0.5, 0.5), radii, 0, 0, 360, 225, cv::FILLED);
    cv::ellipse(picture, at(0.5, 0.5), radii, 0, 0, 360, 20, pen, cv::LINE_AA);
    cv::line(picture, at(0.2, 0.2), at(0.8, 0.8), 20, pen, cv::LINE_AA);
    cv::line(picture, at(0.8, 0.2), at(0.2, 0.8), 20, pen, cv::LINE_AA);
  } else {
    cv::fillConvexPoly(picture, std::vector{at(0, 1), at(0, 0.4), at(0.5, 0), at(1, 0.4), at(1, 1)}, 30,
                       cv::LINE_AA);
    cv::rectangle(picture, at(0.2, 0.55), at(0.5, 0.95), 235, cv::FILLED);
  }
}

cv::Mat wheel_picture(cv::Size size, const Box& box) {
  cv::Mat picture = clutter(size, 77);
  draw_object(picture, "wheel", box);
  return picture;
}

cv::Mat lamp_picture(const std::string& label, cv::Size size, const Box& box, int seed) {
  cv::Mat picture;
  cv::cvtColor(clutter(size, seed), picture, cv::COLOR_GRAY2BGR);
  const cv::RotatedRect outline({box.center_x(), box.center_y()}, {box.width, box.height}, 0);
  cv::ellipse(picture, outline, label == "red" ? cv::Scalar(40, 40, 240) : cv::Scalar(40, 142, 40),
              cv::FILLED, cv::LINE_AA);
  cv::ellipse(picture, outline, cv::Scalar::all(10), 1, cv::LINE_AA);
  return picture;
}

cv::Mat texture(const std::string& label, cv::Size size, int seed) {
  cv::RNG random(seed + 1);
  cv::Mat picture = clutter({96, 96}, seed);
  const int step = random.uniform(9, 16);
  for (int a = random.uniform(0, step); a < 96; a += step) {
    if (label != "dots") cv::line(picture, {a, 0}, {a, 96}, 20, 2);
    if (label == "checks") cv::line(picture, {0, a}, {96, a}, 20, 2);
    for (int b = 0; label == "dots" && b < 96; b += step)
      cv::circle(picture, {a + random.uniform(-4, 4), b}, 3, 250, cv::FILLED);
  }
  cv::resize(picture, picture, size);
  return picture;
}

void write_detection_set(const std::filesystem::path& folder, int pictures, int seed) {
  create_directories(folder);
  cv::RNG random(seed + 1);
  for (int i = 0; i < pictures; ++i) {
    cv::Mat picture = clutter({200, 120}, 1000 * seed + i);
    std::ofstream xml(folder / fmt::format("{}.xml", i));
    xml << "<annotation>\n";
    for (const int half : {0, 1}) {
      const char* label = (half + i) % 2 == 0 ? "wheel" : "house";
      const int side = random.uniform(44, 85);
      const int x = 100 * half + random.uniform(0, 100 - side);
      const int y = random.uniform(0, 120 - side);
      const cv::Rect2f box = cv::Rect(x, y, side, side);
      draw_object(picture, label, {box.x, box.y, box.width, box.height});
      xml << voc_object(label, x, y, side);
    }
    xml << "</annotation>\n";
    cv::imwrite(folder / fmt::format("{}.png", i), picture);
  }
}

void write_lamp_set(const std::filesystem::path& folder, int pictures, int seed, int least, int most) {
  cv::RNG random(seed + 1);
  for (int i = 0; i < pictures; ++i) {
    const char* label = i % 2 == 0 ? "red" : "green";
    const int side = random.uniform(least, most + 1);
    const int x = random.uniform(0, 161 - side);
    const int y = random.uniform(0, 129 - side);
    const cv::Rect2f box = cv::Rect(x, y, side, side);
    const std::string name = folder / label / std::to_string(i);
    create_directories(folder / label);
    cv::imwrite(name + ".png",
                lamp_picture(label, {160, 128}, {box.x, box.y, box.width, box.height}, 1000 * seed + i));
    std::ofstream(name + ".xml") << "<annotation>" << voc_object(label, x, y, side) << "</annotation>\n";
  }
}

void write_scene_set(const std::filesystem::path& folder, int pictures_each, int seed) {
  for (const std::filesystem::path place : {"patterned/stripes", "patterned/checks", "spotted/dots"}) {
    create_directories(folder / place);
    for (int i = 0; i < pictures_each; ++i) {
      cv::imwrite(folder / place / fmt::format("{}.png", i),
                  texture(place.filename(), {64, 64}, 1000 * seed + i));
    }
  }
}

}  // namespace subcat::test
