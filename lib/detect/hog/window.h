// The one place that converts between cells and pixels.
#pragma once

#include "subcat/box.h"
#include "subcat/model.h"
#include "subcat/pyramid.h"

namespace subcat {

/// Where a root lies in a pyramid.
struct Window {
  int level = 0;
  Cell corner;

  int fine_level() const { return level - kLevelsPerOctave; }
  Cell fine_corner(Cell offset = {}) const { return {2 * corner.x + offset.x, 2 * corner.y + offset.y}; }
  bool operator==(const Window&) const = default;
};

/// The side of a cell, in pixels of the frame.
SUBCAT_API float cell_pixels(const Pyramid& pyramid, int level);

/// The object that `subcategory` sees in `window`, before regression and clipping.
SUBCAT_API Box object_box(const Subcategory& subcategory, const Pyramid& pyramid, const Window& window);

/// The window at `level` whose object is centred nearest to the centre of `box`.
SUBCAT_API Window window_around(const Subcategory& subcategory, const Pyramid& pyramid, int level,
                                const Box& box);

/// The level at which the subcategory's objects are nearest to `height` pixels tall.
SUBCAT_API int level_for_height(const Subcategory& subcategory, const Pyramid& pyramid, float height);

/// The root levels for objects from `min_height` to `max_height` pixels (0: no limit) that the frame can
/// show.
SUBCAT_API Range levels_to_scan(const Subcategory& subcategory, const Pyramid& pyramid, float min_height,
                                float max_height);

/// Every corner at which a window is scored. Windows may hang over the frame's edge, to find cut-off objects.
/// Those without a gate, or smaller than their object, are centred on the cells inside the frame.
SUBCAT_API CellArea corners_to_scan(const Subcategory& subcategory, const Pyramid& pyramid, int level);

/// The corners of the windows that are centred in `area` of the frame. Areas that do not meet share none.
CellArea corners_centred_in(const Subcategory& subcategory, const Pyramid& pyramid, int level,
                            const Box& area);

/// The cells of the fine level that a window needs: as far as its parts can move.
CellArea fine_cells(const Subcategory& subcategory, const Window& window);

/// The pyramid's maps, with the cells that a window needs computed.
SUBCAT_API const FeatureMap& root_features(const Subcategory& subcategory, const Pyramid& pyramid,
                                           const Window& window);
SUBCAT_API const FeatureMap& fine_features(const Subcategory& subcategory, const Pyramid& pyramid,
                                           const Window& window);

/// The features under a root, row by row.
SUBCAT_API std::vector<uint8_t> root_cells(const Subcategory& subcategory, const Pyramid& pyramid,
                                           const Window& window);

}  // namespace subcat
