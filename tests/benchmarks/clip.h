// The frames that every contender gets, and how a contender is measured on them.
#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

#include "subcat/dataset.h"
#include "video_truth.h"

namespace subcat::bench {

struct Still {
  cv::Mat grey;
  cv::Mat color;  ///< BGR; only in every tenth frame of the video.
};

struct Clip {
  std::vector<Still> frames;
  test::Sequence truth;  ///< Empty if it is not known.

  Clip every(size_t step) const;
  /// Without the truth.
  Clip resized(cv::Size size) const;
};

const Clip& vtest();

/// The pictures of a data set, without a truth.
Clip clip_of(const train::Dataset& dataset);

/// Difficult objects and those below `min_height` are neither wanted nor wrong.
test::Sequence truth_of(const train::Dataset& dataset, const std::string& label, int min_height = 0);

/// Returns its detections, best first; none if it is only timed.
using Contender = std::function<std::vector<Detection>(const Still&)>;

struct Measurement {
  double milliseconds = 0;  ///< The mean wall-clock time of a frame, after one for warming up.
  std::optional<double> average_precision;
};
Measurement measure(const Clip& clip, const Contender& contender);

double seconds_of(const std::function<void()>& work);

/// Starts a Markdown table. Each row's time is also given as a multiple of the first's.
class Table {
 public:
  explicit Table(const std::string& title);
  void add(const std::string& name, const Measurement& measurement);

 private:
  double first_ = 0;
};

}  // namespace subcat::bench
