#include "subcat/pyramid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/hog_strip.h"
#include "kernels/resample.h"
#include "subcat/error.h"

namespace subcat {
namespace {

constexpr int kTileColumns = 4;
constexpr int kTileRows = 4;

// Levels below 0 halve the cells in place of doubling the pixels.
int cell_size_of(int level) { return level < 0 ? 4 : 8; }
int step_of(int level) { return level < 0 ? level + kLevelsPerOctave : level; }

double scale_of(int step) {
  static const auto fractions = [] {
    std::array<double, kLevelsPerOctave> values{};
    for (int i = 0; i < kLevelsPerOctave; ++i)
      values.at(i) = std::exp2(-static_cast<double>(i) / kLevelsPerOctave);
    return values;
  }();
  const int fraction = (step % kLevelsPerOctave + kLevelsPerOctave) % kLevelsPerOctave;
  return std::ldexp(fractions.at(fraction), (fraction - step) / kLevelsPerOctave);
}

// Bilinear sampling aliases below half size, so later octaves halve the one before.
int source_of(int step) { return std::max(step - kLevelsPerOctave, 0); }

int scaled_side(int side, int step) {
  if (step == 0) return side;
  return std::max(1, static_cast<int>(
                         std::lround(scaled_side(side, source_of(step)) * scale_of(step - source_of(step)))));
}

// Takes the unfinished tiles among `tiles` as rectangles, and marks them finished.
template <typename Compute>
void claim_tiles(std::vector<uint8_t>& finished, int tiles_across, const CellArea& tiles,
                 const Compute& compute) {
  const auto is_free = [&](int x, Range rows) {
    for (int y = rows.first; y <= rows.last; ++y) {
      if (finished[y * tiles_across + x]) return false;
    }
    return true;
  };
  for (int x = tiles.x.first; x <= tiles.x.last; ++x) {
    for (int y = tiles.y.first; y <= tiles.y.last; ++y) {
      if (!is_free(x, {y, y})) continue;
      CellArea run = CellArea::at({x, y}, 1, 1);
      while (run.y.last < tiles.y.last && is_free(x, {run.y.last + 1, run.y.last + 1})) ++run.y.last;
      while (run.x.last < tiles.x.last && is_free(run.x.last + 1, run.y)) ++run.x.last;
      compute(run);
      for (int row = run.y.first; row <= run.y.last; ++row) {
        std::fill_n(finished.begin() + (row * tiles_across + x), run.x.size(), 1);
      }
    }
  }
}

}  // namespace

void Pyramid::reset(const FrameView& frame) {
  const auto [shorter, longer] = std::minmax(frame.pixels.width, frame.pixels.height);
  if (shorter < 1 || longer > kMaxFrameSide) {
    throw Error(fmt::format("a frame of {}x{} pixels: each side must be from 1 to {}", frame.pixels.width,
                            frame.pixels.height, kMaxFrameSide));
  }
  frame_ = frame;
  for (auto& image : images_) image.ready = false;
  for (Level& level : levels_) {
    level.complete = false;
    level.finished.clear();
  }
  cells_computed_ = 0;
}

CellArea Pyramid::extent(int index) const {
  const auto cells = [&](int side) {
    return cells_along(scaled_side(side, step_of(index)), cell_size_of(index));
  };
  return CellArea::at({}, cells(width()), cells(height()));
}

ImageView Pyramid::scaled(int step) const {
  Scaled& image = images_.at(step);
  const std::lock_guard lock(image.filling);
  if (image.ready) return image.view;
  if (step == 0) {
    image.view = subcat::luma(frame_, image.storage);
  } else {
    resample(scaled(source_of(step)), scale_of(step - source_of(step)), image.storage);
    image.view = image.storage.view();
  }
  image.ready = true;
  return image.view;
}

void Pyramid::compute(int index, const CellArea& area) const {
  Level& level = levels_[index - kFinestLevel];
  const int step = step_of(index);
  const int cell_size = cell_size_of(index);
  if (step < 0) {
    Image& image = level.enlarged;
    image.reshape(scaled_side(width(), step), scaled_side(height(), step));
    const auto pixels = [&](Range cells, int side) {
      const Range reach = cells.grown(kernels::kHogReach);
      return Range{reach.first * cell_size, (reach.last + 1) * cell_size - 1} & Range{0, side - 1};
    };
    kernels::resample_into(scaled(0), 1 / scale_of(step), 1 / scale_of(step), pixels(area.x, image.width()),
                           pixels(area.y, image.height()), image);
  }
  kernels::fill_hog(step < 0 ? level.enlarged.view() : scaled(step), cell_size, area, level.features);
  cells_computed_ += int64_t{area.x.size()} * area.y.size();
}

const FeatureMap& Pyramid::level(int index, const CellArea& area) const {
  Level& level = levels_.at(index - kFinestLevel);
  if (level.complete.load(std::memory_order_acquire)) return level.features;
  const std::lock_guard lock(level.filling);
  if (level.finished.empty()) {
    const CellArea all = extent(index);
    level.features.reshape(all.x.size(), all.y.size());
  }
  const CellArea all = CellArea::at({}, level.features.columns(), level.features.rows());
  const int tiles_across = all.x.last / kTileColumns + 1;
  level.finished.resize(static_cast<size_t>(tiles_across) * (all.y.last / kTileRows + 1));
  const CellArea wanted = area & all;
  if (wanted.empty()) return level.features;
  const CellArea tiles{{wanted.x.first / kTileColumns, wanted.x.last / kTileColumns},
                       {wanted.y.first / kTileRows, wanted.y.last / kTileRows}};
  claim_tiles(level.finished, tiles_across, tiles, [&](const CellArea& run) {
    compute(index, all & CellArea::at({run.x.first * kTileColumns, run.y.first * kTileRows},
                                      run.x.size() * kTileColumns, run.y.size() * kTileRows));
  });
  if (wanted.x.size() == all.x.size() && wanted.y.size() == all.y.size()) level.complete = true;
  return level.features;
}

}  // namespace subcat
