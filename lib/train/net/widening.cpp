#include "train/net/widening.h"

#include <algorithm>

namespace subcat::train {

FloatNetwork widened_by_half(const FloatNetwork& network) {
  FloatNetwork wide;
  Random random{0};
  for (const FloatLayer& old : network) {
    net::LayerShape shape = old.shape;
    if (shape.input > 0) shape.channels += shape.channels / 2;
    FloatLayer& layer = add_layer(wide, shape);
    randomize(layer, shape.skip == shape.input ? 0.3F : 0.7F, random);
    for (int c = 0; c < old.shape.channels; ++c) {
      std::fill_n(layer.row(c), layer.fan_in(), 0.F);
      for (int tap = 0; tap < shape.size * shape.size; ++tap)
        std::copy_n(old.row(c) + tap * old.inputs, old.inputs, layer.row(c) + tap * layer.inputs);
      layer.bias[c] = old.bias[c];
    }
  }
  return wide;
}

}  // namespace subcat::train
