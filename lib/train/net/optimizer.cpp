#include "train/net/optimizer.h"

#include <omp.h>

#include <cmath>
#include <dnnl.hpp>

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
      squares_(layer.head ? layer.weights.size() : 0),
      bias_momentum_(layer.bias.size()),
      bias_squares_(layer.bias.size()),
      whitening_(layer.head ? 0 : layer.bias.size() * layer.bias.size()) {}

void LayerOptimizer::follow_muon(FloatLayer& layer, FloatLayer& gradient, const LearningRates& rates,
                                 int step) {
  omp_set_num_threads(1);
  const int n = layer.shape.channels;
  Floats& ahead = gradient.weights;  // Nesterov's.
  for (size_t i = 0; i < ahead.size(); ++i) {
    momentum_[i] = kMomentum * momentum_[i] + ahead[i] + 1e-15F;
    ahead[i] += kMomentum * momentum_[i];
  }
  if (step % kWhiteningSteps == 0) whitening_ = whitening_of(ahead, n);
  const Floats direction = left_product(whitening_, ahead, n);
  float squared = 0;
  const auto length = std::ssize(direction);
  dnnl::sgemm('N', 'T', 1, 1, length, 1, direction.data(), length, direction.data(), length, 0, &squared, 1);
  const float rate = rates.hidden * std::sqrt(static_cast<float>(n) / (squared + 1e-12F));
  const float kept = 1 - rates.hidden * rates.decay;
  for (size_t i = 0; i < direction.size(); ++i)
    layer.weights[i] = kept * layer.weights[i] - rate * direction[i];
}

void LayerOptimizer::update(FloatLayer& layer, FloatLayer& gradient, const LearningRates& rates, int step) {
  follow_adam(layer.bias, gradient.bias, bias_momentum_, bias_squares_, rates.head, step);
  layer.head ? follow_adam(layer.weights, gradient.weights, momentum_, squares_, rates.head, step)
             : follow_muon(layer, gradient, rates, step);
}

}  // namespace subcat::train
