#include "kernels/depthwise_passes.h"

#include <array>
#include <cmath>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/depthwise_passes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Words = hn::RebindToUnsigned<Floats>;
using Halves = hn::Rebind<uint16_t, Floats>;
using Vector = hn::Vec<Floats>;
constexpr int kLanes = hn::MaxLanes(Floats());

HWY_INLINE Vector load(const void* map, bool half, ptrdiff_t at) {
  if (!half) return LoadU(Floats(), static_cast<const float*>(map) + at);
  return BitCast(Floats(), hn::ShiftLeft<16>(
                               PromoteTo(Words(), LoadU(Halves(), static_cast<const uint16_t*>(map) + at))));
}

HWY_INLINE void store(Vector values, void* map, bool half, ptrdiff_t at) {
  if (!half) return StoreU(values, Floats(), static_cast<float*>(map) + at);
  const auto high = hn::ShiftRight<16>(Add(BitCast(Words(), values), Set(Words(), 0x8000)));
  StoreU(DemoteTo(Halves(), BitCast(hn::RebindToSigned<Floats>(), high)), Halves(),
         static_cast<uint16_t*>(map) + at);
}

// One vector of channels of one crop, with a rim of zeros. It is small enough to stay in the cache.
class Plane {
 public:
  explicit Plane(const DepthwiseLayer& layer)
      : layer_(layer), pitch_(layer.side + layer.size - 1), cells_(static_cast<size_t>(pitch_) * pitch_) {}

  float* at(int x, int y) { return cells_[y * pitch_ + x].lanes.data(); }
  void clear() { std::fill(cells_.begin(), cells_.end(), Cell()); }

  template <bool Storing, typename Map>
  void exchange(Map* map, int crop, int channel) {
    constexpr int kAhead = 16;  // Cells. They lie too far apart for the CPU to foresee.
    const int rim = layer_.size / 2;
    ptrdiff_t index = ptrdiff_t{crop} * layer_.side * layer_.side * layer_.channels + channel;
    for (int y = 0; y < layer_.side; ++y) {
      for (int x = 0; x < layer_.side; ++x, index += layer_.channels) {
        __builtin_prefetch(static_cast<const char*>(map) +
                           (index + kAhead * layer_.channels) * (layer_.half ? 2 : 4));
        if constexpr (Storing) {
          store(Load(Floats(), at(x + rim, y + rim)), map, layer_.half, index);
        } else {
          Store(load(map, layer_.half, index), Floats(), at(x + rim, y + rim));
        }
      }
    }
  }

 private:
  struct alignas(sizeof(float) * kLanes) Cell {
    std::array<float, kLanes> lanes{};
  };
  const DepthwiseLayer layer_;
  const int pitch_;
  std::vector<Cell> cells_;
};

HWY_INLINE Vector weights_of(const DepthwiseLayer& layer, int channel, int tap) {
  std::array<float, kLanes> lanes;
  for (int i = 0; i < kLanes; ++i) lanes[i] = layer.weights[(channel + i) * layer.size * layer.size + tap];
  return LoadU(Floats(), lanes.data());
}

template <int Size>
HWY_INLINE Vector weighted_sum(Plane& plane, int x, int y, const Vector* weights, Vector sum) {
#pragma GCC unroll 5
  for (int row = 0; row < Size; ++row) {
    const float* cells = plane.at(x, y + row);
    Vector part = Mul(Load(Floats(), cells), weights[row * Size]);
#pragma GCC unroll 5
    for (int i = 1; i < Size; ++i)
      part = MulAdd(Load(Floats(), cells + i * kLanes), weights[row * Size + i], part);
    sum = Add(sum, part);
  }
  return sum;
}

// With `flipped` weights and a stride of 1, this also carries a gradient back.
template <int Size>
void forward_of(const DepthwiseLayer layer, const void* input, void* output, bool flipped = false) {
  const Floats d;
  Plane plane(layer);
  for (int channel = 0; channel < layer.channels; channel += kLanes) {
    Vector weights[Size * Size];
    for (int tap = 0; tap < Size * Size; ++tap)
      weights[tap] = weights_of(layer, channel, flipped ? Size * Size - 1 - tap : tap);
    const Vector bias = flipped ? Zero(d) : LoadU(d, layer.bias + channel);
    const Vector least = Set(d, layer.relu && !flipped ? 0 : -INFINITY);
    ptrdiff_t index = channel;
    for (int crop = 0; crop < layer.crops; ++crop) {
      plane.exchange<false>(input, crop, channel);
      for (int y = 0; y < layer.side; y += layer.stride) {
        for (int x = 0; x < layer.side; x += layer.stride, index += layer.channels)
          store(Max(weighted_sum<Size>(plane, x, y, weights, bias), least), output, layer.half, index);
      }
    }
  }
}

// Each output spreads its gradient over its window. That is slower for a cell, but a stride leaves few.
template <int Size>
void spread_gradients(const DepthwiseLayer layer, const DepthwiseGradients gradients) {
  const Floats d;
  Plane plane(layer);
  for (int channel = 0; channel < layer.channels; channel += kLanes) {
    Vector weights[Size * Size];
    for (int tap = 0; tap < Size * Size; ++tap) weights[tap] = weights_of(layer, channel, tap);
    ptrdiff_t index = channel;
    for (int crop = 0; crop < layer.crops; ++crop) {
      plane.clear();
      for (int y = 0; y < layer.side; y += layer.stride) {
        for (int x = 0; x < layer.side; x += layer.stride, index += layer.channels) {
          const Vector slope = load(gradients.output, layer.half, index);
          float* const corner = plane.at(x, y);
          const ptrdiff_t pitch = plane.at(x, y + 1) - corner;
#pragma GCC unroll 25
          for (int tap = 0; tap < Size * Size; ++tap) {
            float* cell = corner + tap / Size * pitch + tap % Size * kLanes;
            Store(MulAdd(weights[tap], slope, Load(d, cell)), d, cell);
          }
        }
      }
      plane.exchange<true>(gradients.input, crop, channel);
    }
  }
}

template <int Size>
void backward_of(const DepthwiseLayer layer, const void* input, const DepthwiseGradients gradients) {
  const Floats d;
  if (gradients.input && layer.stride == 1) forward_of<Size>(layer, gradients.output, gradients.input, true);
  if (gradients.input && layer.stride > 1) spread_gradients<Size>(layer, gradients);
  Plane plane(layer);
  for (int channel = 0; channel < layer.channels; channel += kLanes) {
    Vector sums[Size * Size];
    Vector bias = Zero(d);
    for (Vector& sum : sums) sum = Zero(d);
    ptrdiff_t index = channel;
    for (int crop = 0; crop < layer.crops; ++crop) {
      plane.exchange<false>(input, crop, channel);
      for (int y = 0; y < layer.side; y += layer.stride) {
        for (int x = 0; x < layer.side; x += layer.stride, index += layer.channels) {
          const Vector slope = load(gradients.output, layer.half, index);
          bias = Add(bias, slope);
#pragma GCC unroll 25
          for (int tap = 0; tap < Size * Size; ++tap)
            sums[tap] = MulAdd(Load(d, plane.at(x + tap % Size, y + tap / Size)), slope, sums[tap]);
        }
      }
    }
    StoreU(bias, d, gradients.bias + channel);
    std::array<std::array<float, kLanes>, size_t{Size} * Size> lanes;
#pragma GCC unroll 25
    for (int tap = 0; tap < Size * Size; ++tap) StoreU(sums[tap], d, lanes[tap].data());
    for (int i = 0; i < kLanes * Size * Size; ++i)
      gradients.weights[channel * Size * Size + i] = lanes[i % (Size * Size)][i / (Size * Size)];
  }
}

void forward_pass(const DepthwiseLayer& layer, const void* input, void* output) {
  layer.size == 3 ? forward_of<3>(layer, input, output) : forward_of<5>(layer, input, output);
}

void backward_pass(const DepthwiseLayer& layer, const void* input, const DepthwiseGradients& gradients) {
  layer.size == 3 ? backward_of<3>(layer, input, gradients) : backward_of<5>(layer, input, gradients);
}

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(forward_pass);
HWY_EXPORT(backward_pass);

void depthwise_forward(const DepthwiseLayer& layer, const void* input, void* output) {
  HWY_DYNAMIC_DISPATCH(forward_pass)(layer, input, output);
}

void depthwise_backward(const DepthwiseLayer& layer, const void* input, const DepthwiseGradients& gradients) {
  HWY_DYNAMIC_DISPATCH(backward_pass)(layer, input, gradients);
}

}  // namespace subcat::kernels
#endif
