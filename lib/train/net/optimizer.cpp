#include "train/net/optimizer.h"

#include <omp.h>

#include <cmath>
#include <dnnl.hpp>
#include <numeric>

#include "train/common/statistics.h"

namespace subcat::train {
namespace {

using Floats = std::vector<float>;

constexpr float kMomentum = 0.9F;
constexpr float kSquaresMemory = 0.99F;
// Momentum turns slowly, so the matrix that makes it orthogonal serves for this many steps.
constexpr int kWhiteningSteps = 3;

void follow_adam(Floats& values, const Floats& gradient, Floats& momentum, Floats& squares, float rate,
                 int step) {
  const auto age = static_cast<float>(step + 1);
  const float corrected =
      rate * std::sqrt(1 - std::pow(kSquaresMemory, age)) / (1 - std::pow(kMomentum, age));
  for (size_t i = 0; i < values.size(); ++i) {
    // The constant keeps unused weights clear of denormal numbers, which are slow.
    momentum[i] += (1 - kMomentum) * (gradient[i] - momentum[i]) + 1e-20F;
    squares[i] += (1 - kSquaresMemory) * (gradient[i] * gradient[i] - squares[i]) + 1e-14F;
    values[i] -= corrected * momentum[i] / std::sqrt(squares[i]);
  }
}

// `square` is n x n, and `matrix` has n rows.
Floats left_product(const Floats& square, const Floats& matrix, int64_t n) {
  const int64_t columns = std::ssize(matrix) / n;
  Floats result(matrix.size());
  dnnl::sgemm('N', 'N', n, columns, n, 1, square.data(), n, matrix.data(), columns, 0, result.data(),
              columns);
  return result;
}

Floats transposed(const Floats& matrix, size_t rows) {
  Floats result(matrix.size());
  const size_t columns = matrix.size() / rows;
  for (size_t y = 0; y < rows; ++y) {
    for (size_t x = 0; x < columns; ++x) result[x * rows + y] = matrix[y * columns + x];
  }
  return result;
}

// The matrix that brings the singular values of `matrix` near each other. This is Muon's Newton-Schulz
// iteration, run on the small Gram matrix.
Floats whitening_of(const Floats& matrix, int64_t n) {
  constexpr int kIterations = 4;
  const int64_t columns = std::ssize(matrix) / n;
  Floats gram(n * n);
  dnnl::sgemm('N', 'T', n, n, columns, 1, matrix.data(), columns, matrix.data(), columns, 0, gram.data(), n);
  // No eigenvalue exceeds the Frobenius norm.
  double sum = 1e-60;
  for (const float value : gram) sum += static_cast<double>(value) * value;
  const double scale = 1 / std::sqrt(sum);
  for (float& value : gram) value = static_cast<float>(value * scale);
  Floats whitening;
  for (int iteration = 1;; ++iteration) {
    Floats factor = left_product(gram, gram, n);
    for (size_t i = 0; i < factor.size(); ++i) factor[i] = 2.0315F * factor[i] - 4.775F * gram[i];
    for (int64_t i = 0; i < n; ++i) factor[i * n + i] += 3.4445F;
    whitening = iteration == 1 ? factor : left_product(factor, whitening, n);
    if (iteration == kIterations) return whitening;
    gram = left_product(left_product(factor, gram, n), factor, n);
  }
}

}  // namespace

LayerOptimizer::LayerOptimizer(const FloatLayer& layer)
    : momentum_(layer.weights.size()),
      squares_(layer.head || layer.shape.depthwise ? layer.weights.size() : 0),
      bias_momentum_(layer.bias.size()),
      bias_squares_(layer.bias.size()) {
  if (layer.head) return;
  const size_t side = std::min(layer.shape.channels, layer.fan_in());
  if (!layer.shape.depthwise) whitening_.resize(side * side);
  for (int c = 0; c < layer.shape.channels; ++c)
    lengths_.push_back(
        std::sqrt(std::inner_product(layer.row(c), layer.row(c) + layer.fan_in(), layer.row(c), 0.F)));
  // A dead channel may come back, and a huge one must not take the whole step.
  const float usual = quantile(lengths_, 0.5);
  for (float& length : lengths_) length = std::clamp(length, usual / 3, 3 * usual);
}

void LayerOptimizer::follow_muon(FloatLayer& layer, FloatLayer& gradient, const LearningRates& rates,
                                 int step) {
  omp_set_num_threads(1);
  const int channels = layer.shape.channels;
  const int fan_in = layer.fan_in();
  Floats& ahead = gradient.weights;  // Nesterov's.
  for (int c = 0; c < channels; ++c) {
    const float gain = gain_of(c, rates);
    for (int i = c * fan_in; i < (c + 1) * fan_in; ++i) {
      momentum_[i] = kMomentum * momentum_[i] + ahead[i] + 1e-15F;
      ahead[i] = gain * (ahead[i] + kMomentum * momentum_[i]);
    }
  }
  const int n = std::min(channels, fan_in);
  if (n < channels) ahead = transposed(ahead, channels);
  if (step % kWhiteningSteps == 0) whitening_ = whitening_of(ahead, n);
  Floats direction = left_product(whitening_, ahead, n);
  if (n < channels) direction = transposed(direction, n);
  float squared = 0;
  const auto length = std::ssize(direction);
  dnnl::sgemm('N', 'T', 1, 1, length, 1, direction.data(), length, direction.data(), length, 0, &squared, 1);
  const float rate = rates.hidden * std::sqrt(static_cast<float>(channels) / (squared + 1e-12F));
  const float kept = 1 - rates.hidden * rates.decay;
  for (int c = 0; c < channels; ++c) {
    const float own = rate * gain_of(c, rates);
    for (int i = c * fan_in; i < (c + 1) * fan_in; ++i)
      layer.weights[i] = kept * layer.weights[i] - own * direction[i];
  }
}

void LayerOptimizer::update(FloatLayer& layer, FloatLayer& gradient, const LearningRates& rates, int step) {
  follow_adam(layer.bias, gradient.bias, bias_momentum_, bias_squares_, rates.head, step);
  if (layer.head) return follow_adam(layer.weights, gradient.weights, momentum_, squares_, rates.head, step);
  if (!layer.shape.depthwise) return follow_muon(layer, gradient, rates, step);
  // Adam's steps are about a third of its rate, so these are as long as Muon's.
  Floats change(layer.weights.size());
  follow_adam(change, gradient.weights, momentum_, squares_,
              3 * rates.hidden / static_cast<float>(layer.shape.size), step);
  for (int i = 0; i < std::ssize(change); ++i)
    layer.weights[i] +=
        gain_of(i / layer.fan_in(), rates) * change[i] - rates.hidden * rates.decay * layer.weights[i];
}

}  // namespace subcat::train
