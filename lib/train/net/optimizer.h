#pragma once

#include "train/net/float_network.h"

namespace subcat::train {

struct LearningRates {
  float hidden = 0;  ///< The spectral norm of a step of a hidden layer's weights.
  float head = 0;    ///< About the step of each weight of a head, and of each bias.
  float decay = 0;   ///< The share of its weights that a hidden layer loses, per unit of `hidden`.
  /// Whether each channel's step is also in proportion to the length of its first weights. That stands in for
  /// the batch norm which has been folded into a pretrained backbone.
  bool relative = false;
  int backbone_layers = 0;  ///< The first layers, whose rates are lower.
  float backbone_share = 1;
};

/// Moves one layer. Hidden weights follow Muon (Jordan et al., 2024): momentum, made orthogonal. That learns
/// several times faster than Adam here, and needs no normalising layers. Heads, biases and depthwise layers
/// follow Adam.
class LayerOptimizer {
 public:
  explicit LayerOptimizer(const FloatLayer& layer);

  /// `step` counts from 0. The gradient is overwritten.
  void update(FloatLayer& layer, FloatLayer& gradient, const LearningRates& rates, int step);

  /// All that it remembers.
  std::vector<std::vector<float>*> state() {
    return {&momentum_, &squares_, &bias_momentum_, &bias_squares_, &whitening_};
  }

 private:
  void follow_muon(FloatLayer& layer, FloatLayer& gradient, const LearningRates& rates, int step);

  float gain_of(int channel, const LearningRates& rates) const {
    return rates.relative ? lengths_[channel] : 1;
  }

  std::vector<float> momentum_, squares_, bias_momentum_, bias_squares_;
  std::vector<float> whitening_;  // Square, of the shorter side of the weights.
  std::vector<float> lengths_;    // Of each channel's first weights.
};

}  // namespace subcat::train
