#include <algorithm>
#include <cstring>

#include "kernels/correlate.h"
#include "subcat/error.h"
#include "subcat/features.h"

namespace subcat {

FeatureMap::FeatureMap() : FeatureMap(hog_extractor()->traits()) {}

FeatureMap::FeatureMap(const FeatureTraits& traits)
    : channels_(traits.channels), scale_(traits.scale), outside_(traits.outside) {
  outside_.resize(channels_);
}

void FeatureMap::mark_outside(uint8_t* cells, ptrdiff_t count) const {
  if (count <= 0) return;
  std::memcpy(cells, outside_.data(), channels_);
  for (ptrdiff_t done = 1; done < count; done *= 2)
    std::memcpy(cells + done * channels_, cells, std::min(done, count - done) * channels_);
}

// Every cell that is not inside the grid is marked as outside, so a new shape need only mark those it gives
// up.
void FeatureMap::reshape(int columns, int rows) {
  if (std::min(columns, rows) < 0) throw Error("a feature map cannot have a negative side");
  if (lines_.empty() || columns > column_capacity_ || rows > row_capacity_) {
    column_capacity_ = std::max(columns, column_capacity_);
    row_capacity_ = std::max(rows, row_capacity_);
    const ptrdiff_t row_cells = (column_capacity_ + 2 * kPadding + 1) / 2 * ptrdiff_t{2};  // Whole lines.
    // The slack is for the correlation kernel, which scores whole groups of windows.
    const ptrdiff_t cells = row_cells * (row_capacity_ + 2 * kPadding) + 2 * kernels::kWindowGroup;
    lines_.resize(cells * channels_ / sizeof(CacheLine));
    stride_ = row_cells * channels_;
    mark_outside(at({-kPadding, -kPadding}), cells);
  } else {
    for (int y = 0; y < rows_; ++y) {
      const int first = y < rows ? columns : 0;
      mark_outside(at({first, y}), columns_ - first);
    }
  }
  columns_ = columns;
  rows_ = rows;
}

}  // namespace subcat
