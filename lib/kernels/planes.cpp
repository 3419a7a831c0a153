#include "kernels/planes.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/planes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int kPiece = 2048;  // Of a row, in samples.

// Returns the samples side by side: `in` itself if they are, else `out`.
const uint8_t* gather(const uint8_t* in, int step, int count, uint8_t* HWY_RESTRICT out) {
  if (step == 1) return in;
  const hn::CappedTag<uint8_t, 64> d;
  const int lanes = static_cast<int>(Lanes(d));
  int x = 0;
  // A vector reads the bytes after its last sample, so the row's last is left out; the one before it
  // overlaps.
  while (count > lanes && x < count - 1) {
    x = std::min(x, count - 1 - lanes);
    hn::Vec<decltype(d)> wanted, second, third, fourth;
    if (step == 2)
      LoadInterleaved2(d, in + 2 * x, wanted, second);
    else if (step == 3)
      LoadInterleaved3(d, in + 3 * x, wanted, second, third);
    else
      LoadInterleaved4(d, in + 4 * x, wanted, second, third, fourth);
    StoreU(wanted, d, out + x);
    x += lanes;
  }
  for (; x < count; ++x) out[x] = in[x * step];
  return out;
}

// The compiler vectorises these loops for each target.
void average(const uint8_t* upper, const uint8_t* lower, int count, bool pairs, uint8_t* HWY_RESTRICT out) {
  const int half = pairs ? count / 2 : 0;
  for (int x = 0; x < half; ++x)
    out[x] =
        static_cast<uint16_t>(upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) >> 2;
  for (int x = 2 * half; x < count; ++x) out[x - half] = (upper[x] + lower[x] + 1) >> 1;
}

// Row by row for all components, so that packed pixels come from memory once.
void copy_rows(const Planes& source, Halve halve, Image* results) {
  const int width = source.views[0].width;
  uint8_t pieces[2][kPiece];
  for (int y = 0; y < results->height(); ++y) {
    for (int i = 0; i < source.count; ++i) {
      const ImageView& view = source.views[i];
      for (int x = 0; x < width; x += kPiece) {
        const int count = std::min(kPiece, width - x);
        uint8_t* out = results[i].row(y) + (halve.across ? x / 2 : x);
        const auto samples = [&](int row, uint8_t* room) {
          return gather(view.row(std::min(row, view.height - 1)) + x * source.step, source.step, count, room);
        };
        if (halve.across || halve.down) {
          const uint8_t* upper = samples(halve.down ? 2 * y : y, pieces[0]);
          average(upper, halve.down ? samples(2 * y + 1, pieces[1]) : upper, count, halve.across, out);
        } else if (const uint8_t* row = samples(y, out); row != out) {
          std::memcpy(out, row, count);
        }
      }
    }
  }
}

// Samples have 7 bits of fraction and gains 13, which leaves 4 in the upper half of a product.
template <typename Words>
HWY_INLINE size_t convert(Words d, const YuvGains& gains, uint8_t* first, uint8_t* second, uint8_t* third,
                          size_t i, size_t count) {
  const hn::Rebind<uint8_t, Words> bytes;
  const auto gain = [&](double real) { return Set(d, static_cast<int16_t>(std::lround(real * (1 << 13)))); };
  const auto luma = gain(gains.luma);
  const auto v_to_red = gain(gains.v_to_red);
  const auto u_to_green = gain(gains.u_to_green);
  const auto v_to_green = gain(gains.v_to_green);
  const auto u_to_blue = gain(gains.u_to_blue);
  const auto black = Set(d, static_cast<int16_t>(gains.black));
  const auto middle = Set(d, 128);
  for (; i + Lanes(d) <= count; i += Lanes(d)) {
    const auto load = [&](const uint8_t* plane, hn::Vec<Words> zero) {
      return Mul(Sub(PromoteTo(d, LoadU(bytes, plane + i)), zero), middle);
    };
    const auto y = Add(MulHigh(load(first, black), luma), Set(d, 8));
    const auto u = load(second, middle);
    const auto v = load(third, middle);
    const auto store = [&](hn::Vec<Words> color, uint8_t* plane) {
      StoreU(DemoteTo(bytes, hn::ShiftRight<4>(Add(y, color))), bytes, plane + i);
    };
    store(MulHigh(v, v_to_red), first);
    store(Add(MulHigh(u, u_to_green), MulHigh(v, v_to_green)), second);
    store(MulHigh(u, u_to_blue), third);
  }
  return i;
}

void convert_planes(const YuvGains& gains, uint8_t* first, uint8_t* second, uint8_t* third, size_t count) {
  const size_t done = convert(hn::CappedTag<int16_t, 32>(), gains, first, second, third, 0, count);
  convert(hn::CappedTag<int16_t, 1>(), gains, first, second, third, done, count);
}

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(copy_rows);
HWY_EXPORT(convert_planes);

void copy_planes(const Planes& source, Halve halve, Image* results) {
  const auto side = [](int length, bool halved) { return halved ? (length + 1) / 2 : length; };
  for (int i = 0; i < source.count; ++i)
    results[i].reshape(side(source.views[i].width, halve.across), side(source.views[i].height, halve.down));
  HWY_DYNAMIC_DISPATCH(copy_rows)(source, halve, results);
}

void yuv_to_rgb(const YuvGains& gains, Image& first, Image& second, Image& third) {
  const size_t count = static_cast<size_t>(first.width()) * first.height();
  HWY_DYNAMIC_DISPATCH(convert_planes)(gains, first.row(0), second.row(0), third.row(0), count);
}

}  // namespace subcat::kernels
#endif
