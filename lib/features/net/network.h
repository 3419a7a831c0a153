#pragma once

#include <vector>

#include "features/net/layer_shape.h"
#include "subcat/features.h"

namespace subcat::net {

inline constexpr int kMaxLayers = 64;
inline constexpr int kMaxChannels = 512;

/// A channel's real value is scale * (weights . input bytes) + bias + the real value that it skips from.
/// Its byte is that over its unit.
struct Layer {
  LayerShape shape;
  std::vector<int8_t> weights;
  std::vector<float> scales;
  std::vector<float> biases;
  std::vector<float> units;
  bool operator==(const Layer&) const = default;
};

/// A layer's output, with a rim of one cell of zeros. It may hold only the rows from `first_row` on.
struct Map {
  int columns = 0;
  int rows = 0;
  int channels = 0;
  std::vector<uint8_t> bytes;
  int first_row = -1;
  int rows_done = 0;

  ptrdiff_t stride() const { return ptrdiff_t{columns + 2} * channels; }
  ptrdiff_t offset(int x, int y) const { return (y - first_row) * stride() + (x + 1) * channels; }
  const uint8_t* at(int x, int y) const { return bytes.data() + offset(x, y); }
  uint8_t* at(int x, int y) { return bytes.data() + offset(x, y); }
};

/// Learned features: a small convolutional network in bytes. Every CPU gives the same ones.
class SUBCAT_API Network final : public FeatureExtractor {
 public:
  static constexpr const char* kKind = "net";

  /// Throws Error unless the layers fit together, and end in a map of kCellSize.
  Network(std::vector<Layer> layers, int finest_level, int level_step);

  const std::vector<Layer>& layers() const { return layers_; }
  /// Pixels from one cell of a layer's output to the next.
  int cell_size_of(int layer) const { return packed_[layer].cell_size; }

  /// Gives each layer's output, on the threads of the caller's arena. The maps keep their memory.
  void run(const RgbImage& picture, std::vector<Map>& maps) const;

  int cells_at_level(int side, int level) const override;
  std::unique_ptr<Scratch> make_scratch() const override;
  void compute(const ScaledFrame& frame, int level, const CellArea& area, Scratch& scratch,
               FeatureMap& features) const override;

 private:
  // As the kernel takes a layer.
  struct Packed {
    struct alignas(64) Line {
      int8_t weights[64];
    };
    int inputs = 0;
    int cell_size = 0;
    std::vector<Line> lines;
    std::vector<float> gains, biases, skip_gains;
  };

  void pack(const Layer& layer);
  void begin(const RgbImage& picture, std::vector<Map>& maps) const;
  /// Goes on until the last map has `rows`, and drops from each the rows that are needed no more.
  void run_strip(const RgbImage& picture, int rows, std::vector<Map>& maps) const;
  void run_rows(int index, const RgbImage& picture, int first, int end, std::vector<Map>& maps) const;
  bool has_parameters_of(const FeatureExtractor& other) const override;

  std::vector<Layer> layers_;
  std::vector<Packed> packed_;
};

/// Null for other features.
inline const Network* as_network(const SharedExtractor& extractor) {
  return dynamic_cast<const Network*>(extractor.get());
}

}  // namespace subcat::net
