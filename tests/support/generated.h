// Pictures with known contents, drawn from a seed.
#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <string>

#include "subcat/box.h"

namespace subcat::test {

/// Grey strokes and blotches.
cv::Mat clutter(cv::Size size, int seed);

/// Draws a "wheel" or a "house" that fills `box`.
void draw_object(cv::Mat& picture, const std::string& label, const Box& box);

/// Clutter with one wheel.
cv::Mat wheel_picture(cv::Size size, const Box& box);

/// BGR clutter with one round lamp that is "red" or "green", at the same brightness.
cv::Mat lamp_picture(const std::string& label, cv::Size size, const Box& box, int seed = 77);

/// A picture of "stripes", "checks" or "dots".
cv::Mat texture(const std::string& label, cv::Size size, int seed);

/// Writes pictures of one wheel and one house each, with VOC XML beside them.
void write_detection_set(const std::filesystem::path& folder, int pictures, int seed);

/// Writes pictures of one lamp each, red and green by turns, into a folder for each colour, with VOC XML
/// beside them. The lamps' sides are from `least` to `most`.
void write_lamp_set(const std::filesystem::path& folder, int pictures, int seed, int least = 44,
                    int most = 85);

/// Writes patterned/stripes, patterned/checks and spotted/dots.
void write_scene_set(const std::filesystem::path& folder, int pictures_each, int seed);

}  // namespace subcat::test
