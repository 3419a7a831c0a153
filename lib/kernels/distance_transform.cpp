// The cost is separable, so one pass finds the best row for every column at once, and a second the best
// column.
#include "kernels/distance_transform.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/distance_transform.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

BestShift best_shift(const Part& part, const int32_t* responses, float unit) {
  const hn::CappedTag<float, kShiftPitch> d;
  const hn::RebindToSigned<decltype(d)> ints;
  constexpr float kLowest = std::numeric_limits<float>::lowest();
  HWY_ALIGN float scores[kShiftPitch];
  HWY_ALIGN float rows[kShiftPitch];
  for (size_t x = 0; x < kShiftPitch; x += Lanes(d)) {
    auto best = Set(d, kLowest);
    auto best_row = Zero(d);
    for (int y = 0; y < kShifts; ++y) {
      const auto response = Mul(ConvertTo(d, LoadU(ints, responses + y * kShiftPitch + x)), Set(d, unit));
      const auto score = Sub(response, Set(d, part.cost_y(y - kMaxPartShift)));
      best_row = IfThenElse(Gt(score, best), Set(d, static_cast<float>(y)), best_row);
      best = Max(best, score);
    }
    Store(best, d, scores + x);
    Store(best_row, d, rows + x);
  }
  float best = kLowest;
  int column = 0;
  for (int x = 0; x < kShifts; ++x) {
    const float score = scores[x] - part.cost_x(x - kMaxPartShift);
    column = score > best ? x : column;
    best = score > best ? score : best;
  }
  return {best, {column - kMaxPartShift, static_cast<int>(rows[column]) - kMaxPartShift}};
}

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(best_shift);

BestShift distance_transform(const Part& part, const int32_t* responses, float unit) {
  return HWY_DYNAMIC_DISPATCH(best_shift)(part, responses, unit);
}

}  // namespace subcat::kernels
#endif
