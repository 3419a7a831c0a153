// Changes to a crop that move its objects or hide them.
#pragma once

#include "train/net/detection_loss.h"

namespace subcat::train {

Box in_cells(const cv::Rect2f& pixels);
cv::Rect in_pixels(const Box& cells);

/// The part of a crop that shows one picture.
struct Piece {
  /// `view` is how the crop was cut from a picture of `size`.
  Piece(int picture_index, cv::Size size, const CropView& view);

  int picture;
  cv::Rect area;
  cv::Matx33f to_shares;  ///< From the crop's pixels to shares of the picture's sides.

  void move(cv::Point by);
};

struct LabelledCrop {
  cv::Mat pixels;  ///< 8-bit RGB.
  CropTruth truth;
  std::vector<Piece> pieces;  ///< Later ones lie on top. A background has none.
};

/// Turns it about its middle. Each box becomes that of the ellipse in it, which is tighter than its corners'.
void tilt(LabelledCrop& crop, float degrees);

/// Fills the crop up with grey, and lays `patch` along an edge, where it hides little.
void paste(const LabelledCrop& patch, LabelledCrop& crop, Random& random);

/// By a right angle.
void turn(LabelledCrop& crop, bool clockwise);

/// Lays `patch` into the crop with its corner there. The crop has no objects under it.
void lay(const LabelledCrop& patch, cv::Point corner, LabelledCrop& crop);

/// Keeps only `area`, as if the picture ended there.
void trim(LabelledCrop& crop, cv::Rect area);

}  // namespace subcat::train
