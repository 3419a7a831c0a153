// Changes to a crop that move its objects or hide them.
#pragma once

#include "train/net/objective.h"

namespace subcat::train {

struct LabelledCrop {
  cv::Mat pixels;  ///< 8-bit RGB.
  CropTruth truth;
};

/// Turns it about its middle. Each box becomes that of the ellipse in it, which is tighter than its corners'.
void tilt(LabelledCrop& crop, float degrees);

/// Fills the crop up with grey, and lays `patch` along an edge, where it hides little.
void paste(const LabelledCrop& patch, LabelledCrop& crop, Random& random);

}  // namespace subcat::train
