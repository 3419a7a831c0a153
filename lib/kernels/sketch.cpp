#include "kernels/sketch.h"

#include "kernels/correlate.h"
#include "kernels/instruction_set.h"
#include "kernels/sketch_sets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sketch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Ints = hn::CappedTag<int32_t, 16>;
constexpr int kSpare = 16;  // Columns and rows: at least a vector, and a block of rows.

void project(std::span<const SketchChannel> channels, const FeatureMap& features, const CellArea& area,
             SketchMap& map) {
  const Ints d;
  const hn::RebindToFloat<Ints> floats;
  map.area = area;
  map.pitch = (area.x.size() + 2 * kSpare - 1) / kSpare * kSpare;
  map.words.resize(
      std::max<size_t>(map.words.size(), map.pitch * SketchMap::kPlanes * (area.y.size() + kSpare)));
  std::vector<int32_t>& dots = map.dots;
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
          const auto response = Mul(ConvertTo(floats, LoadU(d, &dots[c * map.pitch + x])),
                                    Set(floats, four[c].weights.unit(features)));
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

void fill_sketch_map(std::span<const SketchChannel> channels, const FeatureMap& features,
                     const CellArea& area, SketchMap& map) {
  HWY_DYNAMIC_DISPATCH(project)(channels, features, area, map);
}

void find_sketch_hits(const Subcategory& subcategory, const SketchMap& map, const CellArea& corners,
                      std::vector<Cell>& hits) {
  switch (instruction_set()) {
#if defined(__x86_64__)
    case InstructionSet::kAvx512:
      return avx512::find_hits(subcategory, map, corners, hits);
    case InstructionSet::kAvx2:
      return avx2::find_hits(subcategory, map, corners, hits);
    case InstructionSet::kSse4:
      return sse4::find_hits(subcategory, map, corners, hits);
#elif defined(__aarch64__)
    case InstructionSet::kNeonDot:
      return neon_dot::find_hits(subcategory, map, corners, hits);
    case InstructionSet::kNeon:
      return neon::find_hits(subcategory, map, corners, hits);
#endif
    default:
      return plain::find_hits(subcategory, map, corners, hits);
  }
}

}  // namespace subcat::kernels
#endif
