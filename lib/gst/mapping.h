#pragma once

#include <gst/video/video.h>

#include "subcat/shape.h"

namespace subcat::gst {

/// Where a picture as a player shows it, upright and with square pixels, lies in a frame.
struct Mapping {
  int width = 1;  ///< Of the picture.
  int height = 1;
  Box area{0, 0, 1, 1};  ///< In the frame.
  bool transposed = false;
  bool flip_x = false;  ///< Along the frame's axes.
  bool flip_y = false;

  /// For a whole frame. Pixels are made square by stretching, which loses no detail.
  static Mapping of(int width, int height, double pixel_aspect = 1,
                    GstVideoOrientationMethod orientation = GST_VIDEO_ORIENTATION_IDENTITY);

  bool is_identity() const { return *this == of(width, height); }
  Point to_frame(Point point) const;
  Point to_picture(Point point) const;
  /// The result is in whole pixels, and not empty.
  Box to_frame(const Box& box) const;
  Box to_picture(const Box& box) const;
  /// The picture's downward direction in the frame, of length 1.
  Point down() const;
  bool mirrors() const { return transposed ^ flip_x ^ flip_y; }
  bool operator==(const Mapping&) const = default;
};

}  // namespace subcat::gst
