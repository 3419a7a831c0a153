#pragma once

#include <filesystem>
#include <vector>

#include "detect/net/layer_shape.h"
#include "train/common/random.h"

namespace subcat::train {

/// A layer as it is trained, or the gradient of one.
struct FloatLayer {
  net::LayerShape shape;
  int inputs = 0;     ///< Channels.
  bool head = false;  ///< It has no ReLU, and the loss reads it.
  std::vector<float> weights;
  std::vector<float> bias;
  bool tied =
      false;  ///< A head with no weights of its own, which applies those of the one before to another map.

  int fan_in() const { return shape.size * shape.size * (shape.depthwise ? 1 : inputs); }
  float* row(int channel) { return &weights[static_cast<size_t>(channel) * fan_in()]; }
  const float* row(int channel) const { return &weights[static_cast<size_t>(channel) * fan_in()]; }
};

/// Heads come last.
using FloatNetwork = std::vector<FloatLayer>;

/// Appends a layer of zeros.
FloatLayer& add_layer(FloatNetwork& network, const net::LayerShape& shape);
/// The same for a head. Its channels are rounded up to a multiple of 16; nothing reads the extra ones.
FloatLayer& add_head(FloatNetwork& network, int input, int outputs, int size);

/// Applies the last head to another map too.
void tie_head(FloatNetwork& network, int input);

/// Random weights that keep the size of signals, times `gain`.
void randomize(FloatLayer& layer, float gain, Random& random);

FloatNetwork random_network(const std::vector<net::LayerShape>& shapes, Random& random);

/// Overwrites the first layers from a file of floats: each one's weights, and then its bias. Throws Error
/// unless the file ends with a layer.
void load_pretrained(const std::filesystem::path& file, FloatNetwork& network);

/// Of the layers that are no heads.
std::vector<net::LayerShape> shapes_of(const FloatNetwork& network);

FloatNetwork zeros_like(FloatNetwork network);

/// Pixels from one cell of a map to the next.
int cell_size_of(const FloatNetwork& network, int map);

}  // namespace subcat::train
