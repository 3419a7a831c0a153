#include "subcat/hog.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "kernels/correlate.h"
#include "kernels/hog_strip.h"

namespace subcat {

// Every cell that is not inside the grid is marked as outside, so a new shape need only mark those it gives
// up.
void FeatureMap::reshape(int columns, int rows) {
  CacheLine outside{};
  outside.bytes[kOutsideChannel] = outside.bytes[kChannels + kOutsideChannel] = kMaxFeature;
  if (lines_.empty() || columns > column_capacity_ || rows > row_capacity_) {
    column_capacity_ = std::max(columns, column_capacity_);
    row_capacity_ = std::max(rows, row_capacity_);
    const size_t lines_per_row = (column_capacity_ + 2 * kPadding + 1) / 2;
    stride_ = static_cast<ptrdiff_t>(lines_per_row * sizeof(CacheLine));
    // The slack is for the correlation kernel, which scores whole groups of windows.
    lines_.assign(lines_per_row * (row_capacity_ + 2 * kPadding) + kernels::kWindowGroup, outside);
  } else {
    for (int y = 0; y < rows_; ++y) {
      for (int x = y < rows ? columns : 0; x < columns_; ++x)
        std::memcpy(at({x, y}), outside.bytes, kChannels);
    }
  }
  columns_ = columns;
  rows_ = rows;
}

void compute_hog(const ImageView& image, int cell_size, FeatureMap& features) {
  if (cell_size != 4 && cell_size != 8) throw std::invalid_argument("compute_hog: cells are 4 or 8 pixels");
  if (image.width < 1 || image.height < 1) throw std::invalid_argument("compute_hog: the image is empty");
  features.reshape(cells_along(image.width, cell_size), cells_along(image.height, cell_size));
  kernels::fill_hog(image, cell_size, CellArea::at({}, features.columns(), features.rows()), features);
}

}  // namespace subcat
