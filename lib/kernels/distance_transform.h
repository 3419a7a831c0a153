#pragma once

#include <cstdint>

#include "subcat/model.h"

namespace subcat::kernels {

inline constexpr int kShifts = 2 * kMaxPartShift + 1;
inline constexpr int kShiftPitch = 8;

struct BestShift {
  float score = 0;
  Cell shift;
};

/// The distance transform at one anchor: the best response less the cost of getting there. `responses` has
/// kShifts rows of kShiftPitch dot products, from a shift of -kMaxPartShift; the last column is ignored.
/// `unit` is the score of a dot product of 1.
BestShift distance_transform(const Part& part, const int32_t* responses, float unit);

}  // namespace subcat::kernels
