// A block is the square between four cell centres. Each pixel adds its four bilinear weights to its block's
// histogram in one vector operation; everything after that runs with one cell in each lane.
#include "kernels/hog_strip.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/hog_strip.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace subcat::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int kBins = 2 * kOrientations;
constexpr int kBlocks = kStripColumns + 3;
constexpr int kMaxLanes = 16;
constexpr int kRow = kBlocks + kMaxLanes;  // Floats in a row of cells, with slack for shifted loads.
constexpr int kCorners = 4;
constexpr int kLookAhead = 6;                               // In rows.
constexpr int kBinStride = kBlocks * kCorners + kMaxLanes;  // Not a power of two, to spread the cache sets.

using Floats = hn::CappedTag<float, kMaxLanes>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::CappedTag<int16_t, 2 * kMaxLanes>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;

template <int CellSize>
class Strip {
 public:
  Strip(const ImageView& image, int first_column, int columns, FeatureMap& features)
      : image_(image),
        features_(features),
        first_column_(first_column),
        columns_(columns),
        blocks_(columns + 3),
        pixels_(blocks_ * CellSize),
        left_((first_column - 1) * CellSize - CellSize / 2) {
    for (int x = 0; x < kPixels; ++x) {
      inside_[x] = left_ + x >= 0 && left_ + x < image.width ? -1 : 0;
      block_offset_[x] = static_cast<int16_t>(x / CellSize * kCorners);
      parity_[x] = static_cast<int16_t>(x & 1);
    }
  }

  // The rows next to the wanted ones are needed for their energy.
  void run(Range rows) {
    const int bottom = features_.rows() - 1;
    const Range needed = rows.grown(1) & Range{0, bottom};
    const int top = std::max(needed.first * CellSize - CellSize / 2, 0);
    load_line(top - 1);
    load_line(top);
    for (int block_row = needed.first; block_row <= needed.last + 1; ++block_row) {
      vote_block_row(block_row);
      collect_cells(cells_[block_row & 1]);
      const int row = block_row - 1;
      if (row < needed.first) continue;
      sum_energy(cells_[block_row & 1], energy_[row & 1]);
      compute_norms(energy_[std::max(row - 1, 0) & 1], energy_[row & 1], norms_[row & 1]);
      if (rows.contains(row - 1)) write_row(row - 1);
    }
    if (rows.last < bottom) return;
    compute_norms(energy_[bottom & 1], energy_[bottom & 1], norms_[(bottom + 1) & 1]);
    write_row(bottom);
  }

 private:
  static constexpr int kPixels = kBlocks * CellSize;
  using CellRow = float[kBins][kRow];

  // Copies an image row, from one pixel left of the strip, repeating the image's edges.
  void load_line(int y) {
    const uint8_t* source = image_.row(std::clamp(y, 0, image_.height - 1));
    uint8_t* line = lines_[y & 3];
    const int start = left_ - 1;
    const int begin = std::max(start, 0);
    const int end = std::min(start + pixels_ + 2, image_.width);
    std::memcpy(line + (begin - start), source + begin, end - begin);
    // In a large picture each row lies on a page of its own, where the CPU does not look ahead by itself.
    const uint8_t* ahead = image_.row(std::min(y + kLookAhead, image_.height - 1));
    for (int x = begin; x < end + 63; x += 64) __builtin_prefetch(ahead + std::min(x, end - 1));
    if (start < 0) line[-start - 1] = source[0];
    line[end - start] = source[end - 1];
  }

  void find_gradients(int y) {
    const Words d;
    const hn::Rebind<uint8_t, Words> bytes;
    const auto pixels = [&](int row, int x) { return PromoteTo(d, LoadU(bytes, lines_[row & 3] + x)); };
    for (int x = 0; x < pixels_; x += static_cast<int>(Lanes(d))) {
      const auto inside = Load(d, inside_ + x);
      const auto dx = And(inside, Sub(pixels(y, x + 2), pixels(y, x)));
      const auto dy = And(inside, Sub(pixels(y + 1, x + 1), pixels(y - 1, x + 1)));
      const auto run = Abs(dx);
      const auto rise = Abs(dy);
      // -1 or 0. GCC 12 miscompiles a comparison of the two products on the scalar target.
      const auto steeper = [&](int16_t cosine, int16_t sine) {
        return BroadcastSignBit(Sub(Mul(run, Set(d, sine)), Mul(rise, Set(d, cosine))));
      };
      // The bins' boundaries in the first quadrant are at 10, 30, 50 and 70 degrees.
      auto bin = Neg(Add(Add(steeper(125, 22), steeper(97, 56)), Add(steeper(99, 118), steeper(43, 118))));
      // A vertical gradient lies between two bins. Alternating keeps the features mirror-symmetric.
      bin = IfThenElse(Lt(dx, Load(d, parity_ + x)), Sub(Set(d, kOrientations), bin), bin);
      bin = IfThenElse(And(Lt(dy, Zero(d)), Gt(bin, Zero(d))), Sub(Set(d, kBins), bin), bin);
      Store(Add(Mul(bin, Set(d, kBinStride)), Load(d, block_offset_ + x)), d, target_ + x);
      Store(dx, d, dx_ + x);
      Store(dy, d, dy_ + x);
    }
    const Floats f;
    const hn::Rebind<int16_t, Floats> narrow;
    for (int x = 0; x < pixels_; x += static_cast<int>(Lanes(f))) {
      const auto dx = ConvertTo(f, PromoteTo(Ints(), Load(narrow, dx_ + x)));
      const auto dy = ConvertTo(f, PromoteTo(Ints(), Load(narrow, dy_ + x)));
      Store(Sqrt(MulAdd(dx, dx, Mul(dy, dy))), f, magnitude_ + x);  // Exact before the root, fused or not.
    }
  }

  void vote_block_row(int block_row) {
    const hn::CappedTag<float, kCorners> d;
    constexpr float kArea = CellSize * CellSize;
    for (int phase_y = 0; phase_y < CellSize; ++phase_y) {
      const int y = block_row * CellSize - CellSize / 2 + phase_y;
      if (y < 0 || y >= image_.height) continue;
      load_line(y + 1);
      find_gradients(y);
      const float down = (static_cast<float>(phase_y) + 0.5F) / CellSize;
      // One pixel from each block in turn, so that no addition waits for the one before.
      for (int phase_x = 0; phase_x < CellSize; ++phase_x) {
        const float right = (static_cast<float>(phase_x) + 0.5F) / CellSize;
        HWY_ALIGN const float weights[kCorners] = {(1 - down) * (1 - right) / kArea,
                                                   (1 - down) * right / kArea, down * (1 - right) / kArea,
                                                   down * right / kArea};
        for (size_t corner = 0; corner < kCorners; corner += Lanes(d)) {
          const auto weight = Load(d, weights + corner);
          const int end = pixels_;
#pragma GCC unroll 4
          for (int x = phase_x; x < end; x += CellSize) {
            float* sums = votes_ + target_[x] + corner;
            Store(Add(Load(d, sums), Mul(weight, Set(d, magnitude_[x]))), d, sums);
          }
        }
      }
    }
  }

  // Completes the row of cells above the blocks, and starts the one below. Index 0 is left of the strip.
  void collect_cells(CellRow& cells) {
    const Floats d;
    const int lanes = static_cast<int>(Lanes(d));
    for (int bin = 0; bin < kBins; ++bin) {
      for (int x = 0; x < blocks_; x += lanes) {
        float* votes = votes_ + bin * kBinStride + x * kCorners;
        FloatVector up_left;
        FloatVector up_right;
        FloatVector down_left;
        FloatVector down_right;
        LoadInterleaved4(d, votes, up_left, up_right, down_left, down_right);
        for (int i = 0; i < kCorners; ++i) Store(Zero(d), d, votes + i * lanes);
        Store(Add(up_left, Load(d, carried_left_[bin] + x)), d, from_left_[bin] + x);
        Store(Add(up_right, Load(d, carried_right_[bin] + x)), d, cells[bin] + x);
        Store(down_left, d, carried_left_[bin] + x);
        Store(down_right, d, carried_right_[bin] + x);
      }
    }
    for (int bin = 0; bin < kBins; ++bin) {
      for (int x = 0; x < blocks_; x += lanes) {
        Store(Add(Load(d, cells[bin] + x), LoadU(d, from_left_[bin] + x + 1)), d, cells[bin] + x);
      }
    }
  }

  void sum_energy(const CellRow& cells, float* energy) const {
    const Floats d;
    for (int x = 0; x < blocks_; x += static_cast<int>(Lanes(d))) {
      auto sum = Zero(d);
      for (int bin = 0; bin < kOrientations; ++bin) {
        const auto both = Add(Load(d, cells[bin] + x), Load(d, cells[bin + kOrientations] + x));
        sum = Add(sum, Mul(both, both));
      }
      Store(sum, d, energy + x);
    }
    if (first_column_ == 0) energy[0] = energy[1];
    if (first_column_ + columns_ == features_.columns()) energy[columns_ + 1] = energy[columns_];
  }

  // The norms carry the factor that turns a sum of four clipped values into a byte.
  void compute_norms(const float* upper, const float* lower, float* norms) const {
    const Floats d;
    for (int x = 0; x < blocks_; x += static_cast<int>(Lanes(d))) {
      const auto sum = Add(Add(Load(d, upper + x), LoadU(d, upper + x + 1)),
                           Add(Load(d, lower + x), LoadU(d, lower + x + 1)));
      Store(Div(Set(d, kFeatureScale / 2), Sqrt(Add(sum, Set(d, kEnergyFloor)))), d, norms + x);
    }
  }

  void write_row(int row) {
    const Floats d;
    const Ints ints;
    const int lanes = static_cast<int>(Lanes(d));
    const CellRow& cells = cells_[(row + 1) & 1];
    const float* above = norms_[row & 1];
    const float* below = norms_[(row + 1) & 1];
    const auto clip = Set(d, kClip * kFeatureScale / 2);
    for (int x = 0; x <= columns_; x += 2) __builtin_prefetch(features_.at({first_column_ + x, row + 1}), 1);
    for (int x = 0; x < columns_; x += lanes) {
      const FloatVector norms[kCorners] = {Load(d, above + x), LoadU(d, above + x + 1), Load(d, below + x),
                                           LoadU(d, below + x + 1)};
      FloatVector energies[kCorners] = {Zero(d), Zero(d), Zero(d), Zero(d)};
      IntVector quads[kChannels / 4];  // Four channels of a cell in each lane.
      for (auto& quad : quads) quad = Zero(ints);
      const auto put = [&](int channel, FloatVector value) {
        quads[channel / 4] = Or(quads[channel / 4], ShiftLeftSame(NearestInt(value), channel % 4 * 8));
      };
#pragma GCC unroll 27
      for (int channel = 0; channel < kEnergyChannel; ++channel) {
        auto value = LoadU(d, cells[channel % kBins] + x + 1);
        if (channel >= kBins) value = Add(value, LoadU(d, cells[channel - kOrientations] + x + 1));
        FloatVector terms[kCorners];
        for (int i = 0; i < kCorners; ++i) {
          terms[i] = Min(Mul(value, norms[i]), clip);
          if (channel < kBins) energies[i] = Add(energies[i], terms[i]);
        }
        put(channel, Add(Add(terms[0], terms[1]), Add(terms[2], terms[3])));
      }
      for (int i = 0; i < kCorners; ++i) {
        put(kEnergyChannel + i, Min(Mul(energies[i], Set(d, 2 * kEnergyGain)), Set(d, kMaxFeature)));
      }
      StoreInterleaved4(quads[0], quads[1], quads[2], quads[3], ints, halves_[0] + 4 * x);
      StoreInterleaved4(quads[4], quads[5], quads[6], quads[7], ints, halves_[1] + 4 * x);
    }
    uint8_t* out = features_.at({first_column_, row});
    for (int x = 0, end = columns_; x < end; ++x, out += kChannels) {
      std::memcpy(out, halves_[0] + 4 * x, kChannels / 2);
      std::memcpy(out + kChannels / 2, halves_[1] + 4 * x, kChannels / 2);
    }
  }

  const ImageView image_;
  FeatureMap& features_;
  const int first_column_;
  const int columns_;
  const int blocks_;
  const int pixels_;
  const int left_;  // The image column of the strip's first pixel; negative at the image's left edge.

  alignas(64) uint8_t lines_[4][kPixels + 64] = {};
  alignas(64) int16_t inside_[kPixels];
  alignas(64) int16_t block_offset_[kPixels];
  alignas(64) int16_t parity_[kPixels];
  alignas(64) int16_t dx_[kPixels];
  alignas(64) int16_t dy_[kPixels];
  alignas(64) int16_t target_[kPixels];
  alignas(64) float magnitude_[kPixels];
  alignas(64) float votes_[kBins * kBinStride] = {};
  alignas(64) CellRow carried_left_ = {};
  alignas(64) CellRow carried_right_ = {};
  alignas(64) CellRow from_left_ = {};
  alignas(64) CellRow cells_[2] = {};
  alignas(64) float energy_[2][kRow] = {};
  alignas(64) float norms_[2][kRow] = {};
  alignas(64) int32_t halves_[2][4 * kBlocks];
};

void fill_strips(const ImageView& image, int cell_size, const CellArea& area, FeatureMap& features) {
  for (int x = area.x.first; x <= area.x.last; x += kStripColumns) {
    const int columns = std::min(kStripColumns, area.x.last + 1 - x);
    if (cell_size == 4) {
      Strip<4>(image, x, columns, features).run(area.y);
    } else {
      Strip<8>(image, x, columns, features).run(area.y);
    }
  }
}

}  // namespace subcat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace subcat::kernels {

HWY_EXPORT(fill_strips);

void fill_hog(const ImageView& image, int cell_size, const CellArea& area, FeatureMap& features) {
  HWY_DYNAMIC_DISPATCH(fill_strips)(image, cell_size, area, features);
}

}  // namespace subcat::kernels
#endif
