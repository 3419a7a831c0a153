#pragma once

#include "train/net/float_network.h"

namespace subcat::train {

struct LearningRates {
  float hidden = 0;  ///< The spectral norm of a step of a hidden layer's weights.
  float head = 0;    ///< About the step of each weight of a head, and of each bias.
  float decay = 0;   ///< The share of its weights that a hidden layer loses, per unit of `hidden`.
};

/// Moves one layer. Hidden weights follow Muon (Jordan et al., 2024): momentum, made orthogonal. That learns
/// several times faster than Adam here, and needs no normalising layers. Heads and biases follow Adam.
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

  std::vector<float> momentum_, squares_, bias_momentum_, bias_squares_;
  std::vector<float> whitening_;  // Channels x channels.
};

}  // namespace subcat::train
