#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace subcat::test {

/// GIST as Oliva and Torralba define it, with a full-size DFT for each filter.
class PlainGist {
 public:
  PlainGist(int size, int blocks);
  std::vector<float> compute(const cv::Mat& grey) const;

 private:
  int size_;
  int blocks_;
  cv::Mat low_pass_;
  std::vector<cv::Mat> gabors_;
};

}  // namespace subcat::test
