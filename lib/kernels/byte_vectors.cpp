#include "kernels/byte_vectors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/byte_vectors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;

HWY_INLINE hn::Vec<Floats> widen(const uint8_t* bytes) {
  return ConvertTo(Floats(),
                   PromoteTo(hn::RebindToSigned<Floats>(), LoadU(hn::Rebind<uint8_t, Floats>(), bytes)));
}

float dot_of(const float* weights, const uint8_t* bytes, size_t length) {
  const Floats d;
  auto even = Zero(d);
  auto odd = Zero(d);
  for (size_t i = 0; i < length; i += 2 * Lanes(d)) {
    even = MulAdd(LoadU(d, weights + i), widen(bytes + i), even);
    odd = MulAdd(LoadU(d, weights + i + Lanes(d)), widen(bytes + i + Lanes(d)), odd);
  }
  return GetLane(SumOfLanes(d, Add(even, odd)));
}

void add_to(float* weights, float factor, const uint8_t* bytes, size_t length) {
  const Floats d;
  for (size_t i = 0; i < length; i += Lanes(d)) {
    StoreU(MulAdd(Set(d, factor), widen(bytes + i), LoadU(d, weights + i)), d, weights + i);
  }
}

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(dot_of);
HWY_EXPORT(add_to);

float dot_bytes(std::span<const float> weights, std::span<const uint8_t> bytes) {
  return HWY_DYNAMIC_DISPATCH(dot_of)(weights.data(), bytes.data(), bytes.size());
}

void add_bytes(std::span<float> weights, float factor, std::span<const uint8_t> bytes) {
  HWY_DYNAMIC_DISPATCH(add_to)(weights.data(), factor, bytes.data(), bytes.size());
}

}  // namespace subcat::kernels
#endif
