#include "kernels/sketch.h"

#include <cstring>

#include "kernels/correlate.h"
#include "kernels/neon_dot.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sketch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/targets.h"

SUBCAT_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Ints = hn::CappedTag<int32_t, 16>;
using IntVector = hn::Vec<Ints>;
constexpr int kSpare = 16;  // Columns and rows: at least a vector, and a block of rows.

// `add` takes the four products in each word into a partial sum, and `widen` makes that a 32-bit one.
#if HWY_TARGET == HWY_AVX3_DL
constexpr int kRows = 8;
template <bool>
HWY_INLINE IntVector add(IntVector sums, IntVector cells, IntVector weights) {
  return {_mm512_dpbusd_epi32(sums.raw, cells.raw, weights.raw)};
}
HWY_INLINE IntVector widen(IntVector sums) { return sums; }
#elif HWY_TARGET == HWY_AVX2
constexpr int kRows = 6;
// Two 16-bit halves, which max_sketch_weight keeps from overflowing.
template <bool>
HWY_INLINE IntVector add(IntVector sums, IntVector cells, IntVector weights) {
  // Given an intrinsic, GCC does all the products first and spills the sums.
  asm volatile("vpaddw %1, %0, %0" : "+x"(sums.raw) : "x"(_mm256_maddubs_epi16(cells.raw, weights.raw)));
  return sums;
}
HWY_INLINE IntVector widen(IntVector sums) { return {_mm256_madd_epi16(sums.raw, _mm256_set1_epi16(1))}; }
#elif HWY_TARGET == HWY_SSE4
constexpr int kRows = 6;
template <bool>
HWY_INLINE IntVector add(IntVector sums, IntVector cells, IntVector weights) {
  return {_mm_add_epi16(sums.raw, _mm_maddubs_epi16(cells.raw, weights.raw))};
}
HWY_INLINE IntVector widen(IntVector sums) { return {_mm_madd_epi16(sums.raw, _mm_set1_epi16(1))}; }
#elif HWY_TARGET == HWY_NEON && defined(__aarch64__)
constexpr int kRows = 8;
template <bool HasDot>
HWY_INLINE IntVector add(IntVector sums, IntVector cells, IntVector weights) {
  return IntVector(
      add_dot<HasDot>(sums.raw, vreinterpretq_s8_s32(cells.raw), vreinterpretq_s8_s32(weights.raw)));
}
HWY_INLINE IntVector widen(IntVector sums) { return sums; }
#else
constexpr int kRows = 2;
template <bool>
HWY_INLINE IntVector add(IntVector sums, IntVector cells, IntVector weights) {
  for (int shift = 0; shift < 32; shift += 8) {
    const auto byte = [&](IntVector word) { return hn::ShiftRight<24>(ShiftLeftSame(word, shift)); };
    sums = Add(sums, Mul(byte(cells), byte(weights)));
  }
  return sums;
}
HWY_INLINE IntVector widen(IntVector sums) { return sums; }
#endif

// Walks down one column of the sketch with kRows rows of cells in registers, so each step loads only one
// more.
template <bool HasDot>
HWY_INLINE void add_column(const int32_t* cells, ptrdiff_t row_step, const int8_t* weights,
                           const Filter& shape, IntVector (&totals)[kRows]) {
  const Ints d;
  IntVector sums[kRows];
  IntVector rows[kRows];
  for (int r = 0; r < kRows; ++r) sums[r] = Zero(d);
  for (int r = 1; r < kRows; ++r, cells += row_step) rows[r] = LoadU(d, cells);
  for (int y = 0; y < shape.rows; ++y, cells += row_step, weights += shape.columns * kSketchChannels) {
    for (int r = 1; r < kRows; ++r) rows[r - 1] = rows[r];
    rows[kRows - 1] = LoadU(d, cells);
    int32_t word = 0;
    std::memcpy(&word, weights, sizeof(word));
    for (int r = 0; r < kRows; ++r) sums[r] = add<HasDot>(sums[r], rows[r], Set(d, word));
  }
  for (int r = 0; r < kRows; ++r) totals[r] = Add(totals[r], widen(sums[r]));
}

template <bool HasDot>
void scan_block(const Subcategory& subcategory, const SketchMap& map, Cell corner, const CellArea& corners,
                std::vector<Cell>& hits) {
  const Ints d;
  IntVector totals[kRows];
  for (auto& total : totals) total = Zero(d);
  const auto* words = reinterpret_cast<const int32_t*>(map.words.data());
  for (int x = 0; x < subcategory.root.columns; ++x) {
    for (int plane = 0; plane < SketchMap::kPlanes; ++plane) {
      add_column<HasDot>(words + map.index({corner.x + x, corner.y}, plane), SketchMap::kPlanes * map.pitch,
                         &subcategory.sketch.weights[x * kSketchChannels + 4 * plane], subcategory.root,
                         totals);
    }
  }
  uint8_t masks[kRows][8] = {};
  for (int r = 0; r < kRows; ++r)
    StoreMaskBits(d, Gt(totals[r], Set(d, subcategory.sketch.threshold)), masks[r]);
  for (int r = 0; r < kRows; ++r) {
    for (unsigned bits = masks[r][0] | masks[r][1] << 8U; bits != 0; bits &= bits - 1) {
      const Cell hit{corner.x + __builtin_ctz(bits), corner.y + r};
      if (corners.contains(hit)) hits.push_back(hit);
    }
  }
}

void scan_sketch(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
                 std::vector<Cell>& hits) {
  auto* scan = scan_block<false>;
#if defined(__aarch64__)
  if (has_neon_dot()) scan = scan_block<true>;
#endif
  for (int y = corners.y.first; y <= corners.y.last; y += kRows) {
    for (int x = corners.x.first; x <= corners.x.last; x += static_cast<int>(Lanes(Ints()))) {
      scan(subcategory, map, {x, y}, corners, hits);
    }
  }
}

void project(std::span<const SketchChannel> channels, const FeatureMap& features, const CellArea& area,
             SketchMap& map) {
  const Ints d;
  const hn::RebindToFloat<Ints> floats;
  map.area = area;
  map.pitch = (area.x.size() + 2 * kSpare - 1) / kSpare * kSpare;
  map.words.resize(
      std::max<size_t>(map.words.size(), map.pitch * SketchMap::kPlanes * (area.y.size() + kSpare)));
  thread_local std::vector<int32_t> dots;
  dots.resize(4 * map.pitch);
  for (int y = area.y.first; y <= area.y.last; ++y) {
    for (int plane = 0; plane < SketchMap::kPlanes; ++plane) {
      const SketchChannel* four = &channels[4L * plane];
      for (int c = 0; c < 4; ++c)
        correlate(four[c].weights, features, {area.x.first, y}, area.x.size(), 1, &dots[c * map.pitch]);
      auto* out = reinterpret_cast<int32_t*>(&map.words[map.index({area.x.first, y}, plane)]);
      for (int x = 0; x < area.x.size(); x += static_cast<int>(Lanes(d))) {
        auto word = Zero(d);
        for (int c = 0; c < 4; ++c) {
          const auto response =
              Mul(ConvertTo(floats, LoadU(d, &dots[c * map.pitch + x])), Set(floats, four[c].weights.unit()));
          const auto value = Min(Max(Add(response, Set(floats, four[c].offset + 0.5F)), Zero(floats)),
                                 Set(floats, kMaxSketchValue));
          word = Or(word, ShiftLeftSame(ConvertTo(d, value), 8 * c));
        }
        StoreU(word, d, out + x);
      }
    }
  }
}

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(project);
HWY_EXPORT(scan_sketch);

void fill_sketch_map(std::span<const SketchChannel> channels, const FeatureMap& features,
                     const CellArea& area, SketchMap& map) {
  HWY_DYNAMIC_DISPATCH(project)(channels, features, area, map);
}

void find_sketch_hits(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
                      std::vector<Cell>& hits) {
  HWY_DYNAMIC_DISPATCH(scan_sketch)(subcategory, map, corners, hits);
}

}  // namespace subcat::kernels
#endif
