// The pictures that help to set up a count, and to read it.
#pragma once

#include <opencv2/core/mat.hpp>

#include "job/task.h"

namespace subcat::tool {

/// The frame with the lines, their forward directions, the zones and a labelled grid.
cv::Mat preview_of(const JobFrame& frame, const Counts& counts);

/// Where objects have stood, over the first frame.
class Heatmap {
 public:
  void add(const JobFrame& frame, std::span<const Detection> objects);
  cv::Mat picture() const;

 private:
  cv::Mat ground_;
  cv::Mat_<double> visits_;
};

}  // namespace subcat::tool
