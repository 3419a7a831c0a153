#pragma once

#include <opencv2/core/mat.hpp>

#include "job/footage.h"
#include "job/task.h"

namespace subcat::tool {

/// Gathers detections as a data set, for correction in a labelling tool: every picture, and from each video
/// the frames that are most worth the work.
class Predictions {
 public:
  explicit Predictions(size_t frames_each) : frames_each_(frames_each) {}

  void add(const JobFrame& frame, const Detections& found);
  void end_input();
  /// Its files last as long as this object.
  const train::Dataset& dataset() const { return dataset_; }

 private:
  struct Choice {
    train::Picture picture;
    std::string jpeg;
    cv::Mat thumbnail;
    double doubt = 0;
    double nearest = 0;  // The distance of the most alike other choice.

    double worth() const { return doubt * nearest; }
  };
  void find_nearest(Choice& choice) const;

  size_t frames_each_;
  std::vector<Choice> choices_;  // Of the present video.
  Footage stored_;
  train::Dataset dataset_;
};

}  // namespace subcat::tool
