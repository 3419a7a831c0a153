#pragma once

#include <vector>

#include "detect/net/layer_shape.h"
#include "kernels/convolve.h"
#include "subcat/backend.h"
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

/// A convolutional network in int8, whose last map a mixture's templates read as its head. Every CPU gives
/// the same bytes.
class SUBCAT_API Network final : public Backend {
 public:
  static constexpr float kFeatureScale = 64;  ///< Templates take a byte over this for its value.

  /// Throws Error unless the layers fit together, and end in a map of kCellSize.
  Network(std::vector<Layer> layers, int finest_level, int level_step);

  const std::vector<Layer>& layers() const { return layers_; }
  /// The image pyramid is scanned at every `level_step`th level, and at none finer than `finest_level`.
  int finest_level() const { return finest_level_; }
  int level_step() const { return level_step_; }
  /// Cells along a side of a template.
  int template_size() const { return 3; }
  /// The root of the area of the largest object that it finds, in pixels of a level.
  float largest_size() const { return 7.8F * kCellSize; }
  /// Of the cells that templates read.
  FeatureTraits traits() const { return {.channels = layers_.back().shape.channels, .scale = kFeatureScale}; }
  /// Pixels from one cell of a layer's output to the next.
  int cell_size_of(int layer) const { return net::cell_size_of(shapes_, layer + 1); }

  /// Gives each layer's output, on the threads of the caller's arena. The maps keep their memory.
  void run(const RgbImage& picture, std::vector<Map>& maps) const;
  /// Gives only the last, and works in strips, so that `maps` stay small.
  void compute(const RgbImage& picture, std::vector<Map>& maps, FeatureMap& features) const;

  std::unique_ptr<Scanner> make_scanner(const Model& model, std::vector<int> labels) const override;
  void validate(const Mixture& mixture) const override;
  bool needs_color(const Mixture& /*mixture*/) const override { return true; }
  float native_height(const Mixture& mixture) const override;
  bool predicts_iou() const override { return true; }
  float feature_scale(const Mixture& /*mixture*/) const override { return kFeatureScale; }
  std::string describe() const override;
  bool equals(const Backend& other) const override;

 private:
  struct Packed {
    int inputs = 0;
    kernels::PackedWeights weights;
    std::vector<float> gains, biases, skip_gains;
  };

  void pack(const Layer& layer);
  void begin(const RgbImage& picture, std::vector<Map>& maps) const;
  /// Goes on until the last map has `rows`, and drops from each the rows that are needed no more.
  void run_strip(const RgbImage& picture, int rows, std::vector<Map>& maps) const;
  void run_rows(int index, const RgbImage& picture, int first, int end, std::vector<Map>& maps) const;

  std::vector<Layer> layers_;
  std::vector<LayerShape> shapes_;
  int finest_level_;
  int level_step_;
  std::vector<Packed> packed_;
};

/// Null for another kind.
inline const Network* as_network(const SharedBackend& backend) {
  return dynamic_cast<const Network*>(backend.get());
}

}  // namespace subcat::net
