#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "subcat/dataset.h"

namespace subcat::train {

/// Pictures in RGB, ready for cutting crops: decoded and halved again and again as far as memory allows, then
/// compressed, and beyond that read from their files each time.
class PictureStore {
 public:
  /// No crop of `pictures[i]` will need more than `scales[i]` of its pixels along each side.
  PictureStore(const std::vector<Picture>& pictures, const std::vector<float>& scales, size_t bytes);

  /// The smallest version at hand that has about `scale` of the picture's pixels along each side, or more.
  /// Thread-safe.
  cv::Mat at_least(int index, float scale) const;

 private:
  struct Entry {
    const Picture* picture = nullptr;
    cv::Size size;
    std::vector<cv::Mat> octaves;
    std::string jpeg;
  };
  static cv::Mat read(const Entry& entry);

  std::vector<Entry> entries_;
};

/// Half of each side, rounded up.
cv::Mat halved(const cv::Mat& pixels);

}  // namespace subcat::train
