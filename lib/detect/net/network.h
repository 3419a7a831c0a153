#pragma once

#include <vector>

#include "detect/net/layer_shape.h"
#include "kernels/convolve.h"
#include "subcat/backend.h"
#include "subcat/features.h"

namespace subcat::net {

inline constexpr int kMaxLayers = 128;
inline constexpr int kMaxChannels = 1024;

/// A channel's real value is scale * (weights . (input bytes - their zero points)) + bias + the real value
/// that it skips from. Its byte is that over its unit, plus its zero point.
struct Layer {
  LayerShape shape;
  std::vector<int8_t> weights;
  std::vector<float> scales;
  std::vector<float> biases;
  std::vector<float> units;
  std::vector<float> zero_points;  ///< Whole numbers. Only a linear layer has them.

  float zero_point(int channel) const { return zero_points.empty() ? 0 : zero_points[channel]; }
  bool operator==(const Layer&) const = default;
};

/// A layer's output, with a rim of cells whose real value is 0. It may hold only the rows from `first_row`
/// on.
struct Map {
  static constexpr int kRim = 2;

  int columns = 0;
  int rows = 0;
  int channels = 0;
  std::vector<uint8_t> bytes;
  int first_row = -kRim;
  int rows_done = 0;

  ptrdiff_t stride() const { return ptrdiff_t{columns + 2 * kRim} * channels; }
  ptrdiff_t offset(int x, int y) const { return (y - first_row) * stride() + (x + kRim) * channels; }
  const uint8_t* at(int x, int y) const { return bytes.data() + offset(x, y); }
  uint8_t* at(int x, int y) { return bytes.data() + offset(x, y); }
};

/// A convolutional network in int8, whose output maps a mixture's templates read as its head. Every CPU gives
/// the same bytes.
class SUBCAT_API Network final : public Backend {
 public:
  static constexpr float kLargestOfOneMap = 7.8F * kCellSize;
  static constexpr float kFeatureScale = 64;  ///< Templates take a byte over this for its value.

  /// Throws Error unless the layers fit together.
  Network(std::vector<Layer> layers, int finest_level, int level_step, float largest_size = kLargestOfOneMap);

  const std::vector<Layer>& layers() const { return layers_; }
  /// The image pyramid is scanned at every `level_step`th level, and at none finer than `finest_level`.
  int finest_level() const { return finest_level_; }
  int level_step() const { return level_step_; }
  /// Cells along a side of a template.
  int template_size() const { return shapes_[outputs_[0]].output ? 1 : 3; }
  /// The root of the area of the largest object that it finds, in pixels of a level.
  float largest_size() const { return largest_size_; }
  /// The layers that the head reads. They have equal channels and units.
  const std::vector<int>& outputs() const { return outputs_; }
  /// That of the finest of them.
  int finest_cell_size() const;
  const std::vector<float>& output_units() const { return layers_[outputs_[0]].units; }
  /// Of the cells that templates read.
  FeatureTraits traits() const { return {.channels = shapes_[outputs_[0]].channels, .scale = kFeatureScale}; }
  /// Pixels from one cell of a layer's output to the next.
  int cell_size_of(int layer) const { return packed_[layer].cell_size; }

  /// Gives each layer's output, on the threads of the caller's arena. The maps keep their memory.
  void run(const RgbImage& picture, std::vector<Map>& maps) const;
  /// Gives only the outputs, and works in strips, so that `maps` stay small.
  void compute(const RgbImage& picture, std::vector<Map>& maps, std::span<FeatureMap> features) const;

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
    int cell_size = 0;
    kernels::PackedWeights weights;
    std::vector<float> gains, biases, skip_gains;
    std::vector<uint8_t> zero_cell;
  };

  void pack(const Layer& layer);
  int skip_shift_of(int layer) const {
    return cell_size_of(shapes_[layer].skip - 1) > cell_size_of(layer) ? 1 : 0;
  }
  void begin(const RgbImage& picture, std::vector<Map>& maps) const;
  /// Goes on until the outputs cover `height` pixels, and drops from each the rows that are needed no more.
  void run_strip(const RgbImage& picture, int height, std::vector<Map>& maps) const;
  void run_rows(int index, const RgbImage& picture, int first, int end, std::vector<Map>& maps) const;

  std::vector<Layer> layers_;
  std::vector<LayerShape> shapes_;
  int finest_level_;
  int level_step_;
  float largest_size_;
  std::vector<int> outputs_;
  std::vector<Packed> packed_;
};

/// Null for another kind.
inline const Network* as_network(const SharedBackend& backend) {
  return dynamic_cast<const Network*>(backend.get());
}

}  // namespace subcat::net
