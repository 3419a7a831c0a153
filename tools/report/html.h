// Parameters called `text`, `title` or `caption` are plain text; all other strings are HTML.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "subcat/precision_recall.h"

namespace subcat::tool::html {

std::string element(const char* tag, const std::string& text);
/// It begins with the warnings that the terminal has given. For `sharing`, they name no file.
std::string page(const std::string& title, const std::string& body, bool sharing = false);
/// Figures side by side, wrapping as needed.
std::string row(const std::string& figures);
std::string figure(const std::string& content, const std::string& caption);
/// `title` shows when the pointer rests on it.
std::string picture(const cv::Mat& pixels, const std::string& title, bool lossless = false);
/// The first row is the heading.
std::string table(const std::vector<std::vector<std::string>>& texts);

struct Plot {
  const char* x_label;
  const char* y_label;
  std::vector<cv::Point2d> line;
  std::vector<cv::Point2d> dots;
  double least_x = 0;  ///< y runs from 0 to 1.
  double most_x = 1;
  bool diagonal = false;
};
std::string plot(const Plot& data);

/// A precision-recall curve with a dot at the threshold, and a reliability diagram.
std::string quality_figures(const std::vector<train::Outcome>& outcomes, int positives, float threshold);

}  // namespace subcat::tool::html
