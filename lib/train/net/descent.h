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

/// Stochastic gradient descent, on the threads of the caller's arena. The result does not depend on their
/// number.
class Descent {
 public:
  /// The average forgets with a time constant of `average_steps`.
  Descent(FloatNetwork network, const BatchShape& batch, int average_steps, int seed);

  /// Returns the mean loss of a crop.
  float step(const ExampleSource& source, const Rates& rates);
  int steps() const { return steps_; }
  /// The mean of the recent weights, which is steadier than the last.
  const FloatNetwork& average() const { return average_; }

  /// All that the next steps depend on. `restore` changes nothing, and returns false, if the bytes do not
  /// fit.
  std::string save();
  bool restore(std::string_view bytes);

 private:
  std::vector<std::vector<float>*> state();

  FloatNetwork network_, gradient_, average_;
  std::vector<LayerOptimizer> optimizers_;
  BatchShape batch_;
  int average_steps_;
  int seed_;
  int steps_ = 0;
  Backpropagation passes_;
};

}  // namespace subcat::train
