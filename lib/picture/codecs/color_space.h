#pragma once

#include <string>

namespace subcat::train {

/// What a picture's numbers mean. By default, sRGB.
struct ColorSpace {
  std::string icc_profile;
  /// Without a profile: the code points of ITU-T H.273.
  int primaries = 1;
  int transfer = 13;
};

}  // namespace subcat::train
