#pragma once

#include <vector>

#include "clip.h"
#include "subcat/dataset.h"

namespace subcat::bench {

// With `thorough`, OpenCV's detectors enlarge the frame twice and lower their thresholds, which they need to
// find the people in vtest.avi. Without it they run as they come, from 96 pixels up.
Contender opencv_hog(bool thorough);
/// Empty if the model is missing.
Contender opencv_dpm(bool thorough);

Contender dlib_hog();
/// Full-rank random templates of 8 x 16 cells, at dlib's usual scale step.
Contender dlib_scan(int templates);

struct DlibSettings {
  bool enlarge;  ///< Doubles the pictures, so that the 80-pixel window reaches 40-pixel objects.
  double cost;
  double epsilon;
};
/// Trains as dlib's example does, on the pictures and their mirror images.
Contender train_with_dlib(const train::Dataset& dataset, const std::string& label,
                          const DlibSettings& settings);

/// The core's byte products a second, from registers alone; 0 if it has no instruction for them.
double peak_byte_products();

}  // namespace subcat::bench
