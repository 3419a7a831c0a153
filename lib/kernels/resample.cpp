// Bilinear resampling in 7-bit fixed point: rows are blended first, then columns. Source rows are read
// only within their width; the blended row has slack for whole vectors.
#include "kernels/resample.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/resample.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int kBits = 7;
constexpr int kOne = 1 << kBits;
constexpr int kGroup = 8;  // At a scale of 0.5 or more, eight results read at most 16 neighbouring bytes.

struct Tap {
  int first;
  int second;
  int weight;  // Of `second`.
};

HWY_INLINE Tap tap_for(int index, double step, int size) {
  const double position = std::clamp((index + 0.5) * step - 0.5, 0.0, size - 1.0);
  const int first = static_cast<int>(position);
  return {first, std::min(first + 1, size - 1), (static_cast<int>((position - first) * 2 * kOne) + 1) / 2};
}

struct ColumnGroup {
  uint16_t first[kGroup];  // Byte shuffles from `start` that also clear the high byte of each lane.
  uint16_t second[kGroup];
  uint16_t weight[kGroup];
  int start;
};

HWY_INLINE uint8_t blend(uint8_t a, uint8_t b, uint16_t weight) {
  return static_cast<uint16_t>(a * (kOne - weight) + b * weight + kOne / 2) >> kBits;
}

void blend_rows(const uint8_t* HWY_RESTRICT upper, const uint8_t* HWY_RESTRICT lower, uint16_t weight,
                int width, uint8_t* HWY_RESTRICT out) {
  const hn::CappedTag<int16_t, 32> words;
  const hn::Rebind<uint8_t, decltype(words)> bytes;
  const int lanes = static_cast<int>(Lanes(words));
  if (width < lanes) {
    for (int x = 0; x < width; ++x) out[x] = blend(upper[x], lower[x], weight);
    return;
  }
  for (int next = 0; next < width; next += lanes) {
    const int x = std::min(next, width - lanes);  // The last vector overlaps the one before.
    const auto a = PromoteTo(words, LoadU(bytes, upper + x));
    const auto b = PromoteTo(words, LoadU(bytes, lower + x));
    const auto change = Add(Mul(Sub(b, a), Set(words, static_cast<int16_t>(weight))), Set(words, kOne / 2));
    StoreU(DemoteTo(bytes, Add(a, hn::ShiftRight<kBits>(change))), bytes, out + x);
  }
}

void blend_columns(const uint8_t* HWY_RESTRICT row, const ColumnGroup* HWY_RESTRICT groups, int width,
                   uint8_t* HWY_RESTRICT out) {
  int x = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::Full128<uint8_t> bytes;
  const hn::Full128<int16_t> words;
  const hn::Rebind<uint8_t, decltype(words)> narrow;
  const auto load = [&](const uint16_t* lanes) {
    return BitCast(words, LoadU(hn::Full128<uint16_t>(), lanes));
  };
  for (const ColumnGroup* next = groups; x + kGroup <= width; x += kGroup) {
    const ColumnGroup& group = *next++;
    const auto source = LoadU(bytes, row + group.start);
    const auto a = TableLookupBytesOr0(source, load(group.first));
    const auto b = TableLookupBytesOr0(source, load(group.second));
    const auto change = Add(Mul(Sub(b, a), load(group.weight)), Set(words, kOne / 2));
    StoreU(DemoteTo(narrow, Add(a, hn::ShiftRight<kBits>(change))), narrow, out + x);
  }
#endif
  for (; x < width; ++x) {
    const ColumnGroup& group = groups[x / kGroup];
    const int lane = x % kGroup;
    out[x] = blend(row[group.start + (group.first[lane] & 0xFF)],
                   row[group.start + (group.second[lane] & 0xFF)], group.weight[lane]);
  }
}

void resample_strip(const ImageView& source, double step_x, double step_y, Range columns, Range rows,
                    Image& result) {
  ColumnGroup groups[kResampleColumns / kGroup];
  uint8_t row[2 * kResampleColumns + 4 * kGroup];
  const int left = tap_for(columns.first, step_x, source.width).first;
  const int width = tap_for(columns.last, step_x, source.width).second + 1 - left;
  std::memset(row + width, 0, size_t{2} * kGroup);
  for (int x = 0; x < columns.size(); ++x) {
    const Tap tap = tap_for(columns.first + x, step_x, source.width);
    ColumnGroup& group = groups[x / kGroup];
    const int lane = x % kGroup;
    if (lane == 0) group.start = tap.first - left;
    group.first[lane] = 0x8000 | (tap.first - left - group.start);
    group.second[lane] = 0x8000 | (tap.second - left - group.start);
    group.weight[lane] = tap.weight;
  }
  for (int y = rows.first; y <= rows.last; ++y) {
    const Tap tap = tap_for(y, step_y, source.height);
    for (int ahead = tap.second + 6; ahead < std::min(tap.second + (step_y > 1 ? 8 : 7), source.height);
         ++ahead) {
      for (int x = 0; x < width; x += 64) __builtin_prefetch(source.row(ahead) + left + x);
    }
    blend_rows(source.row(tap.first) + left, source.row(tap.second) + left, tap.weight, width, row);
    blend_columns(row, groups, columns.size(), result.row(y) + columns.first);
  }
}

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(resample_strip);

void resample_into(const ImageView& source, double step_x, double step_y, Range columns, Range rows,
                   Image& result) {
  for (int x = columns.first; x <= columns.last; x += kResampleColumns) {
    const Range strip = columns & Range{x, x + kResampleColumns - 1};
    HWY_DYNAMIC_DISPATCH(resample_strip)(source, step_x, step_y, strip, rows, result);
  }
}

void resample_into(const ImageView& source, double step_x, double step_y, Image& result) {
  if (step_x == 1 && step_y == 1 && result.width() <= source.width && result.height() <= source.height) {
    for (int y = 0; y < result.height(); ++y) std::memcpy(result.row(y), source.row(y), result.width());
    return;
  }
  resample_into(source, step_x, step_y, {0, result.width() - 1}, {0, result.height() - 1}, result);
}

}  // namespace subcat::kernels
#endif
