#pragma once

#include <cstddef>
#include <cstdint>

#include "subcat/filter.h"

namespace subcat::kernels {

inline constexpr int kWindowGroup = 8;

constexpr int whole_groups(int windows) { return (windows + kWindowGroup - 1) / kWindowGroup * kWindowGroup; }

/// The dot product of `filter` with the window of cells at `corner`. Both have the same channels.
int32_t dot(const Filter& filter, const FeatureMap& features, Cell corner);

/// The dot products for `rows` rows of `columns` windows from `corner`. Each row of results, and of cells
/// read, is as long as for `whole_groups(columns)` windows; the extra results mean nothing.
void correlate(const Filter& filter, const FeatureMap& features, Cell corner, int columns, int rows,
               int32_t* results);

}  // namespace subcat::kernels
