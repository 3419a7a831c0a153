#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace subcat::kernels {

/// Weights are packed in blocks of this many output channels: for each 4 input bytes, each channel's 4
/// weights.
inline constexpr int kConvolutionBlock = 16;
/// Two products of an input and a weight then fit in 16 bits, and inputs may be taken for signed.
inline constexpr int kMostActivation = 127;

class PackedWeights {
 public:
  PackedWeights() = default;
  /// `weights` has a row for each output channel. Channels of zeros fill up the last block.
  PackedWeights(std::span<const int8_t> weights, int channels);
  const int8_t* data() const { return lines_.data()->weights; }

 private:
  struct alignas(64) Line {
    int8_t weights[4 * kConvolutionBlock];
  };
  std::vector<Line> lines_;
};

/// One row of a layer. An output is round(sum * gain + bias + skip * skip_gain), from 0 to kMostActivation.
struct ConvolutionRow {
  const uint8_t* input = nullptr;  ///< The top left of the first window.
  ptrdiff_t input_stride = 0;      ///< Bytes from one row of a window to the next.
  int step = 0;                    ///< Bytes from one window to the next.
  int window_rows = 0;
  int window_bytes = 0;  ///< In one of its rows; a multiple of 4.

  int channels = 0;
  const int8_t* weights = nullptr;
  const float* gains = nullptr;
  const float* biases = nullptr;
  const float* skip_gains = nullptr;
  const uint8_t* skip = nullptr;  ///< A row of cells like the output's, or null.
  int skip_shift = 0;             ///< 1 if that row has half the resolution.

  int columns = 0;
  uint8_t* output = nullptr;

  /// Each output channel reads only its own input channel, in a square window of 3 or 5 cells a side. There
  /// is no skip, and the weights are those of pack_depthwise().
  bool depthwise = false;
};

/// From a square of weights for each channel. Those of a column go together, in runs of four rows.
PackedWeights pack_depthwise(std::span<const int8_t> weights, int size);

/// Reads only its windows and writes only its cells. Every CPU gives the same bytes.
void convolve(const ConvolutionRow& row);

}  // namespace subcat::kernels
