#include "subcat/pyramid.h"

#include <tbb/task_arena.h>

#include <algorithm>

namespace subcat {
namespace {

constexpr int kTileColumns = 4;
constexpr int kTileRows = 4;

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
  scaled_.reset(frame);
  for (Level& level : levels_) {
    level.complete = false;
    level.finished.clear();
  }
  cells_computed_ = 0;
}

CellArea Pyramid::extent(int index) const {
  return CellArea::at({}, extractor_->cells_at_level(width(), index),
                      extractor_->cells_at_level(height(), index));
}

const FeatureMap& Pyramid::level(int index, const CellArea& area) const {
  Level& level = levels_.at(index - kFinestLevel);
  if (level.complete.load(std::memory_order_acquire)) return *level.features;
  const std::lock_guard lock(level.filling);
  if (level.complete) return *level.features;
  if (!level.features) {
    level.scratch = extractor_->make_scratch();
    level.features = std::make_unique<FeatureMap>(extractor_->traits());
  }
  if (level.finished.empty()) {
    const CellArea all = extent(index);
    level.features->reshape(all.x.size(), all.y.size());
  }
  const CellArea all = CellArea::at({}, level.features->columns(), level.features->rows());
  const int tiles_across = all.x.last / kTileColumns + 1;
  level.finished.resize(static_cast<size_t>(tiles_across) * (all.y.last / kTileRows + 1));
  const CellArea wanted = area & all;
  if (wanted.empty()) return *level.features;
  const auto compute = [&](const CellArea& cells) {
    extractor_->compute(scaled_, index, cells, *level.scratch, *level.features);
    cells_computed_ += int64_t{cells.x.size()} * cells.y.size();
  };
  if (extractor_->traits().whole_levels) {
    // While it waits for the extractor's tasks, this thread must not take up one that needs the lock it
    // holds.
    tbb::this_task_arena::isolate([&] { compute(all); });
    level.complete = true;
    return *level.features;
  }
  const CellArea tiles{{wanted.x.first / kTileColumns, wanted.x.last / kTileColumns},
                       {wanted.y.first / kTileRows, wanted.y.last / kTileRows}};
  claim_tiles(level.finished, tiles_across, tiles, [&](const CellArea& run) {
    compute(all & CellArea::at({run.x.first * kTileColumns, run.y.first * kTileRows},
                               run.x.size() * kTileColumns, run.y.size() * kTileRows));
  });
  if (wanted.x.size() == all.x.size() && wanted.y.size() == all.y.size()) level.complete = true;
  return *level.features;
}

}  // namespace subcat
