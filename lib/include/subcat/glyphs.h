#pragma once

#include "subcat/filter.h"

namespace subcat {

/// Pictures of HOG cells, `cell_pixels` a side: a stroke along each edge direction, as bright as it is
/// strong. Throws Error for other features, or cells without pixels.
SUBCAT_API Image draw_glyphs(const FeatureMap& features, int cell_pixels);

/// Shows the positive weights, scaled to the strongest.
SUBCAT_API Image draw_glyphs(const Filter& filter, int cell_pixels);

}  // namespace subcat
