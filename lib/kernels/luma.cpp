#include "kernels/luma.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/luma.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {

constexpr uint16_t kRed = 77;  // BT.601, in 256ths.
constexpr uint16_t kGreen = 150;
constexpr uint16_t kBlue = 29;

void weigh_planes(const FrameView& frame, Image& result) {
  const int width = result.width();
  for (int y = 0; y < result.height(); ++y) {
    const uint8_t* red = frame.chroma.v.row(y);
    const uint8_t* green = frame.pixels.row(y);
    const uint8_t* blue = frame.chroma.u.row(y);
    uint8_t* HWY_RESTRICT out = result.row(y);
    for (int x = 0; x < width; ++x)
      out[x] = static_cast<uint16_t>(128 + kRed * red[x] + kGreen * green[x] + kBlue * blue[x]) >> 8;
  }
}

// The compiler vectorises this for each target, as the step is a constant.
template <int Step>
void weigh_bytes(const FrameView& frame, Image& result) {
  std::array<uint16_t, 4> weights{};
  weights.at(frame.layout.red) += kRed;
  weights.at(frame.layout.green) += kGreen;
  weights.at(frame.layout.blue) += kBlue;
  const int width = result.width();
  for (int y = 0; y < result.height(); ++y) {
    const uint8_t* HWY_RESTRICT in = frame.pixels.row(y);
    uint8_t* HWY_RESTRICT out = result.row(y);
    for (int x = 0; x < width; ++x) {
      uint16_t sum = 128;
      for (int byte = 0; byte < Step; ++byte) sum += in[x * Step + byte] * weights[byte];
      out[x] = sum >> 8;
    }
  }
}

void luma_of(const FrameView& frame, Image& result) {
  if (frame.layout.step == 1) return weigh_planes(frame, result);
  if (frame.layout.step == 2) return weigh_bytes<2>(frame, result);
  if (frame.layout.step == 3) return weigh_bytes<3>(frame, result);
  weigh_bytes<4>(frame, result);
}

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(luma_of);

void extract_luma(const FrameView& frame, Image& result) { HWY_DYNAMIC_DISPATCH(luma_of)(frame, result); }

}  // namespace subcat::kernels
#endif
