#pragma once

#include <functional>
#include <string>

#include "train/net/backpropagation.h"
#include "train/net/optimizer.h"

namespace subcat::train {

/// One crop, and how to judge what the network makes of it.
struct Example {
  cv::Mat pixels;  ///< 8-bit RGB.
  /// Takes each head's output, overwrites it with the gradient, and returns the loss.
  std::function<float(std::span<const std::span<float>> heads)> loss;
};

/// Called on many threads, each time with a generator that depends on nothing but the seed and the step.
using ExampleSource = std::function<Example(Random&)>;

/// Stochastic gradient sgd, on the threads of the caller's arena. The result does not depend on their
/// number.
class Sgd {
 public:
  /// The EMA forgets with a time constant of `ema_steps`.
  Sgd(FloatNetwork network, const BatchShape& batch, int ema_steps, int seed, int frozen_layers = 0);

  /// Returns the mean loss of a crop.
  float step(const ExampleSource& source, const LearningRates& rates);
  int steps() const { return steps_; }
  /// The exponential moving average (EMA) of the weights, which is steadier than the last.
  const FloatNetwork& ema() const { return ema_; }

  /// All that the next steps depend on. `restore` changes nothing, and returns false, if the bytes do not
  /// fit.
  std::string save();
  bool restore(std::string_view bytes);

 private:
  std::vector<std::vector<float>*> state();

  FloatNetwork network_, gradient_, ema_;
  std::vector<LayerOptimizer> optimizers_;
  BatchShape batch_;
  int ema_steps_;
  int seed_;
  int frozen_;
  int steps_ = 0;
  Backpropagation passes_;
};

}  // namespace subcat::train
