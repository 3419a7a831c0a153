// The loops of `convolve`, for any instruction set. Include it where the compiler may use that set.
//
// `Ops` has kLanes, the channels in a register of Sums; kRegisters and kCells, the most registers for each
// cell and the most cells that it works on at once; and the functions below.
#pragma once

#include "kernels/convolve.h"

namespace subcat::kernels {

template <typename Ops, int Registers, int Cells>
inline void convolve_tile(const ConvolutionRow& row, int x, int channel, int cells) {
  if constexpr (Cells > 1) {
    if (cells < Cells) return convolve_tile<Ops, Registers, Cells - 1>(row, x, channel, cells);
  }
  typename Ops::Sums sums[Cells][Registers];
#pragma GCC unroll 32
  for (int i = 0; i < Cells * Registers; ++i) sums[i / Registers][i % Registers] = Ops::zero();

  const ptrdiff_t step = row.step;
  const ptrdiff_t block_bytes = ptrdiff_t{kConvolutionBlock} * row.window_rows * row.window_bytes;
  const int8_t* packed = row.weights + channel / kConvolutionBlock * block_bytes;
  for (int y = 0; y < row.window_rows; ++y) {
    const uint8_t* in = row.input + y * row.input_stride + x * step;
    for (const uint8_t* end = in + row.window_bytes; in != end; in += 4, packed += 4 * kConvolutionBlock) {
      typename Ops::Weights weights[Registers];
#pragma GCC unroll 4
      for (int r = 0; r < Registers; ++r) {
        const int lane = r * Ops::kLanes;
        weights[r] =
            Ops::load(packed + lane / kConvolutionBlock * block_bytes + lane % kConvolutionBlock * 4);
      }
#pragma GCC unroll 16
      for (int i = 0; i < Cells; ++i) {
        const auto four = Ops::broadcast(in + i * step);
#pragma GCC unroll 4
        for (int r = 0; r < Registers; ++r) sums[i][r] = Ops::add_products(sums[i][r], four, weights[r]);
      }
    }
  }

  const ConvolutionRow own = row;  // Stores of bytes could change `row`, for all that the compiler knows.
#pragma GCC unroll 32
  for (int i = 0; i < Cells * Registers; ++i) {
    const int cell = x + i % Cells;
    const int c = channel + i / Cells * Ops::kLanes;
    auto values =
        Ops::to_floats(sums[i % Cells][i / Cells]) * Ops::load(own.gains + c) + Ops::load(own.biases + c);
    if (own.skip)
      values += Ops::to_floats(Ops::widen(own.skip + (cell >> own.skip_shift) * own.channels + c)) *
                Ops::load(own.skip_gains + c);
    Ops::store(values, own.output + cell * own.channels + c);
  }
}

template <typename Ops, int Registers = Ops::kRegisters>
inline void dense_row(const ConvolutionRow& row, int channel = 0) {
  constexpr int kChannels = Registers * Ops::kLanes;
  constexpr int kCells = Registers == Ops::kRegisters ? Ops::kCells : Ops::kCells + 2;
  for (; channel + kChannels <= row.channels; channel += kChannels) {
    // Tiles of even width, as a narrow last one would wait on its own sums.
    for (int x = 0, tiles = (row.columns + kCells - 1) / kCells; tiles > 0; --tiles) {
      const int cells = (row.columns - x) / tiles;
      convolve_tile<Ops, Registers, kCells>(row, x, channel, cells);
      x += cells;
    }
  }
  if constexpr (kChannels > kConvolutionBlock) dense_row<Ops, Registers / 2>(row, channel);
}

// Four rows of a column go into the bytes of a lane, so that one product serves them all. Each column is
// gathered once, and then slides through the window.
template <typename Ops, int Size, int Stride>
inline void depthwise_row(const ConvolutionRow row) {
  using Sums = typename Ops::Sums;
  constexpr int kRuns = (Size + 3) / 4;
  constexpr int kLineBytes = 4 * kConvolutionBlock;
  for (int c = 0; c < row.channels; c += Ops::kLanes) {
    const int8_t* packed =
        row.weights + c / kConvolutionBlock * Size * kRuns * kLineBytes + c % kConvolutionBlock * 4;
    typename Ops::Weights weights[Size * kRuns];
#pragma GCC unroll 10
    for (int i = 0; i < Size * kRuns; ++i) weights[i] = Ops::load(packed + i * kLineBytes);
    const auto gain = Ops::load(row.gains + c);
    const auto bias = Ops::load(row.biases + c);
    Sums window[Size * kRuns] = {};
    const uint8_t* in = row.input + c;
    for (int x = 0, missing = Size; x < row.columns; in += row.channels) {
#pragma GCC unroll 10
      for (int i = 0; i < Size * kRuns; ++i)
        window[i] = i < (Size - 1) * kRuns ? window[(i + kRuns) % (Size * kRuns)] : Ops::zero();
#pragma GCC unroll 5
      for (int y = 0; y < Size; ++y)
        window[(Size - 1) * kRuns + y / 4] |= Ops::widen(in + y * row.input_stride) << (y % 4 * 8);
      if (--missing > 0) continue;
      Sums sums[kRuns] = {};
#pragma GCC unroll 10
      for (int i = 0; i < Size * kRuns; ++i)
        sums[i % kRuns] = Ops::add_products(sums[i % kRuns], Ops::as_bytes(window[i]), weights[i]);
      Ops::store(Ops::to_floats(kRuns == 1 ? sums[0] : sums[0] + sums[kRuns - 1]) * gain + bias,
                 row.output + x++ * row.channels + c);
      missing = Stride;
    }
  }
}

template <typename Ops>
inline void convolve_row(const ConvolutionRow& row) {
  if (!row.depthwise) return dense_row<Ops>(row);
  if (row.window_rows == 3)
    return row.step == row.channels ? depthwise_row<Ops, 3, 1>(row) : depthwise_row<Ops, 3, 2>(row);
  return row.step == row.channels ? depthwise_row<Ops, 5, 1>(row) : depthwise_row<Ops, 5, 2>(row);
}

}  // namespace subcat::kernels
