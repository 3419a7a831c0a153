#include "detect/hog/window.h"

#include <algorithm>
#include <cmath>

namespace subcat {
namespace {

// Doubled for the fine level, plus a part's shift and one cell of rounding, this stays inside the padding.
constexpr int kMaxOverhang = (FeatureMap::kPadding - kMaxPartShift - 1) / 2;
// How much larger than the frame an object may be, along either axis.
constexpr float kMaxOversize = 1.35F;

float cell_size(const Pyramid& pyramid) {
  return static_cast<float>(pyramid.extractor()->traits().cell_size);
}

float level_for_cell(const Pyramid& pyramid, float pixels) {
  return kLevelsPerOctave * std::log2(pixels / cell_size(pyramid));
}

Range corners_along(bool gated, int window, float object, int cells) {
  const float margin = (static_cast<float>(window) - object) / 2;
  const int wanted =
      gated && margin >= 0 ? static_cast<int>(std::lround(margin + 0.35F * object)) : window / 2;
  const int overhang = std::min(wanted, kMaxOverhang);
  return {-overhang, cells - window + overhang};
}

}  // namespace

float cell_pixels(const Pyramid& pyramid, int level) {
  return cell_size(pyramid) * std::exp2(static_cast<float>(level) / kLevelsPerOctave);
}

Box object_box(const Subcategory& subcategory, const Pyramid& pyramid, const Window& window) {
  const float cell = cell_pixels(pyramid, window.level);
  return Box::around(static_cast<float>(2 * window.corner.x + subcategory.root.columns) / 2 * cell,
                     static_cast<float>(2 * window.corner.y + subcategory.root.rows) / 2 * cell,
                     subcategory.object_columns * cell, subcategory.object_rows * cell);
}

Window window_around(const Subcategory& subcategory, const Pyramid& pyramid, int level, const Box& box) {
  const auto corner = [cell = cell_pixels(pyramid, level)](float center, int cells) {
    return static_cast<int>(std::lround(center / cell - static_cast<float>(cells) / 2));
  };
  return {level,
          {corner(box.center_x(), subcategory.root.columns), corner(box.center_y(), subcategory.root.rows)}};
}

int level_for_height(const Subcategory& subcategory, const Pyramid& pyramid, float height) {
  return static_cast<int>(std::lround(level_for_cell(pyramid, height / subcategory.object_rows)));
}

Range levels_to_scan(const Subcategory& subcategory, const Pyramid& pyramid, float min_height,
                     float max_height) {
  const FeatureTraits& features = pyramid.extractor()->traits();
  const int first =
      std::max(level_for_height(subcategory, pyramid, std::max(min_height, 1.F)), features.finest_level);
  const float largest_cell =
      kMaxOversize * std::min(static_cast<float>(pyramid.width()) / subcategory.object_columns,
                              static_cast<float>(pyramid.height()) / subcategory.object_rows);
  int last =
      std::min(static_cast<int>(std::floor(level_for_cell(pyramid, largest_cell))), Pyramid::kCoarsestLevel);
  if (max_height > 0) last = std::min(last, level_for_height(subcategory, pyramid, max_height));
  return {first, last};
}

CellArea corners_to_scan(const Subcategory& subcategory, const Pyramid& pyramid, int level) {
  const CellArea cells = pyramid.extent(level);
  const bool gated = !subcategory.gate.empty();
  return {corners_along(gated, subcategory.root.columns, subcategory.object_columns, cells.x.size()),
          corners_along(gated, subcategory.root.rows, subcategory.object_rows, cells.y.size())};
}

CellArea corners_centred_in(const Subcategory& subcategory, const Pyramid& pyramid, int level,
                            const Box& area) {
  const auto along = [cell = cell_pixels(pyramid, level)](float from, float to, int cells) {
    const auto first_from = [&](float pixel) {
      return static_cast<int>(std::ceil(pixel / cell - static_cast<float>(cells) / 2));
    };
    return Range{first_from(from), first_from(to) - 1};
  };
  return {along(area.x, area.right(), subcategory.root.columns),
          along(area.y, area.bottom(), subcategory.root.rows)};
}

const FeatureMap& root_features(const Subcategory& subcategory, const Pyramid& pyramid,
                                const Window& window) {
  return pyramid.level(window.level,
                       CellArea::at(window.corner, subcategory.root.columns, subcategory.root.rows));
}

CellArea fine_cells(const Subcategory& subcategory, const Window& window) {
  CellArea cells =
      CellArea::at(window.fine_corner(), 2 * subcategory.root.columns, 2 * subcategory.root.rows);
  if (subcategory.parts.empty()) return cells;
  ++cells.x.last;  // The kernel scores one more shift than is used.
  return cells.grown(kMaxPartShift);
}

const FeatureMap& fine_features(const Subcategory& subcategory, const Pyramid& pyramid,
                                const Window& window) {
  return pyramid.level(window.fine_level(), fine_cells(subcategory, window));
}

std::vector<uint8_t> root_cells(const Subcategory& subcategory, const Pyramid& pyramid,
                                const Window& window) {
  return subcategory.root.cells_under(root_features(subcategory, pyramid, window), window.corner);
}

}  // namespace subcat
