#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <span>

#include "train/net/float_network.h"

namespace subcat::train {

/// A batch is cut into a fixed number of shards, each for one thread, so that sums do not depend on the
/// threads.
struct BatchShape {
  int shards = 4;
  int crops_each = 2;
  int side = 256;  ///< Of a crop, in pixels: a multiple of net::kCoarsestCell.

  int crops() const { return shards * crops_each; }
};

/// Runs a network forward and back on square crops. Different shards, or layers, may be worked on at once.
class Backpropagation {
 public:
  /// As `frozen`: even the pixels get a gradient.
  static constexpr int kToPixels = -1;

  enum class Precision { kFastest, kFloat };

  /// The first `frozen` layers get no gradients. kFastest is bfloat16 where the CPU has it.
  Backpropagation(const FloatNetwork& network, const BatchShape& batch, int frozen = 0,
                  Precision precision = Precision::kFastest);
  ~Backpropagation();

  void set_weights(int layer, const FloatLayer& weights);
  /// `pixels` are 8-bit RGB, and may be fewer than a whole crop.
  void set_crop(int shard, int crop, const cv::Mat& pixels);
  void forward(int shard);
  /// What a head gave for a crop. Overwrite it with the gradient of the loss before going backward.
  std::span<float> head_output(int shard, int crop, int layer);
  void backward(int shard);
  /// Summed over the shards, and over the heads that are tied to it. Call it once a step.
  void take_gradient(int layer, FloatLayer& gradient);

  /// As 32-bit RGB, in the units of map 0.
  cv::Mat pixel_gradient(int shard, int crop) const;

  /// What a layer that is no head gave for all crops of a shard.
  std::vector<float> layer_output(int shard, int layer) const;

  class Engine;

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace subcat::train
