#pragma once

#include <array>

#include "subcat/image.h"

namespace subcat::kernels {

/// Up to three components of one size.
struct Planes {
  int count = 0;
  int step = 1;  ///< Bytes from one sample to the next, 1 to 4.
  std::array<ImageView, 3> views;
};

struct Halve {
  bool across = false;
  bool down = false;
};

/// Copies each component to an image, as the means of pairs along the axes to halve; an odd side repeats its
/// last sample. Reads nothing past a row's last sample.
void copy_planes(const Planes& source, Halve halve, Image* results);

struct YuvGains {
  int black = 0;
  double luma = 1;
  double v_to_red = 0;
  double u_to_green = 0;
  double v_to_green = 0;
  double u_to_blue = 0;
};

/// Turns Y, U and V into R, G and B in place. Gains are below 4. The images may be one and the same.
void yuv_to_rgb(const YuvGains& gains, Image& first, Image& second, Image& third);

}  // namespace subcat::kernels
