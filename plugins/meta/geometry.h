// Follows a picture from where it was analysed to where its results are used.
#pragma once

#include <optional>

#include "base/element.h"
#include "subcat/box.h"

namespace subcat::gst {

/// Maps boxes of the analysed picture into the present frame.
struct Mapping {
  Box area;  ///< Where the analysed picture lies now.
  int analyzed_width = 1;
  int analyzed_height = 1;

  /// The result is in whole pixels, and not empty.
  Box operator()(const Box& box) const;
};

/// Marks the frame as the one that `source` analyses.
void mark_geometry(const Frame& frame, uint64_t source);

/// Nothing if the picture was flipped, cropped or otherwise moved in a way that boxes could not follow.
std::optional<Mapping> find_mapping(const Frame& frame, uint64_t source);

}  // namespace subcat::gst
