#if defined(__aarch64__)
#include <cstring>

#include "kernels/convolve_sets.h"
#include "kernels/convolve_tiles.h"
#include "kernels/neon_dot.h"

namespace subcat::kernels {
namespace {

template <bool HasDot>
struct Ops {
  using Sums = int32x4_t;
  using Weights = int8x16_t;
  static constexpr int kLanes = 4;
  static constexpr int kRegisters = 4;
  static constexpr int kCells = 5;

  static Sums zero() { return vdupq_n_s32(0); }
  static Weights load(const int8_t* weights) { return vld1q_s8(weights); }
  static int8x16_t broadcast(const uint8_t* four) {
    uint32_t word = 0;
    std::memcpy(&word, four, sizeof(word));
    return vreinterpretq_s8_u32(vdupq_n_u32(word));
  }
  static Sums add_products(Sums sums, int8x16_t four, Weights weights) {
    return add_dot<HasDot>(sums, four, weights);
  }
  static float32x4_t to_floats(Sums sums) { return vcvtq_f32_s32(sums); }
  static float32x4_t load(const float* values) { return vld1q_f32(values); }
  static Sums widen(const uint8_t* bytes) {
    return vmovl_s16(vget_low_s16(vmovl_s8(vget_low_s8(broadcast(bytes)))));
  }
  static int8x16_t as_bytes(Sums lanes) { return vreinterpretq_s8_s32(lanes); }
  static void store(float32x4_t values, uint8_t* bytes) {
    const uint16x4_t words = vmovn_u32(vcvtnq_u32_f32(vminq_f32(values, vdupq_n_f32(kMostActivation))));
    const uint32_t word = vget_lane_u32(vreinterpret_u32_u8(vmovn_u16(vcombine_u16(words, words))), 0);
    std::memcpy(bytes, &word, sizeof(word));
  }
};

}  // namespace

void neon::convolve(const ConvolutionRow& row) { convolve_row<Ops<false>>(row); }
void neon_dot::convolve(const ConvolutionRow& row) { convolve_row<Ops<true>>(row); }

}  // namespace subcat::kernels
#endif
