// Follows a picture from where it was analysed to where its results are used.
#pragma once

#include <optional>

#include "base/filter.h"
#include "base/neighbours.h"

namespace subcat::gst {

/// Marks the frame as the one whose picture `source` analyses.
void mark_geometry(const Frame& frame, uint64_t source);

/// Where that picture lies now. Nothing if it was flipped, cropped or otherwise moved in a way that is not
/// known.
std::optional<Mapping> find_mapping(const Frame& frame, uint64_t source);

/// The share of its width and height that a scaler's picture takes, between any borders; 1 for other
/// elements.
Point share_within_borders(const Hop& hop);

/// Names the elements that can have lost it.
std::string explain_lost_boxes(const Frame& frame);

}  // namespace subcat::gst
