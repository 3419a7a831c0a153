#pragma once

#if defined(__aarch64__)
#include <arm_neon.h>

namespace subcat::kernels {

/// Adds each four products to a lane. Features never exceed 127, so they can be signed. The instruction is
/// written out because the intrinsic would let the compiler use newer ones all around it.
template <bool HasDot>
inline int32x4_t add_dot(int32x4_t sums, int8x16_t features, int8x16_t weights) {
  if constexpr (HasDot) {
    asm(".arch armv8.2-a+crypto+dotprod\n sdot %0.4s, %1.16b, %2.16b"
        : "+w"(sums)
        : "w"(features), "w"(weights));
    return sums;
  }
  const int16x8_t low = vmull_s8(vget_low_s8(features), vget_low_s8(weights));
  return vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(features, weights)));
}

}  // namespace subcat::kernels
#endif
