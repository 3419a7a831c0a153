#pragma once

#include <cstddef>
#include <cstdint>

#include "subcat/filter.h"

namespace subcat::kernels {

inline constexpr int kWindowGroup = 8;

/// The dot product of `filter` with the window of cells at `corner`.
int32_t dot(const Filter& filter, const FeatureMap& features, Cell corner);

/// The dot products for `rows` rows of `groups * kWindowGroup` windows from `corner`, row by row.
/// The last group may run past the padding; those results mean nothing.
void correlate(const Filter& filter, const FeatureMap& features, Cell corner, int groups, int rows,
               int32_t* results);

}  // namespace subcat::kernels
