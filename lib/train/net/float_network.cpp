#include "train/net/float_network.h"
#include "io/files.h"
#include "io/tensor_file.h"
#include "subcat/error.h"

#include <algorithm>
#include <cmath>

namespace subcat::train {

FloatLayer& add_layer(FloatNetwork& network, const net::LayerShape& shape) {
  const int inputs = shape.input == 0 ? net::kFoldedChannels : network.at(shape.input - 1).shape.channels;
  FloatLayer& layer = network.emplace_back(FloatLayer{shape, inputs});
  layer.weights.resize(static_cast<size_t>(shape.channels) * layer.fan_in());
  layer.bias.resize(shape.channels);
  return layer;
}

FloatLayer& add_head(FloatNetwork& network, int input, int outputs, int size) {
  FloatLayer& layer = add_layer(network, {input, (outputs + 15) / 16 * 16, size});
  layer.head = true;
  return layer;
}

void tie_head(FloatNetwork& network, int input) {
  FloatLayer tied{network.back().shape, network.back().inputs, true, {}, {}, true};
  tied.shape.input = input;
  network.push_back(tied);
}

void randomize(FloatLayer& layer, float gain, Random& random) {
  const float limit = gain * std::sqrt(6.F / static_cast<float>(layer.fan_in()));
  for (float& weight : layer.weights) weight = random.uniform(-limit, limit);
}

FloatNetwork random_network(const std::vector<net::LayerShape>& shapes, Random& random) {
  FloatNetwork network;
  for (const net::LayerShape& shape : shapes) {
    const bool residual =
        shape.skip > 0 && net::cell_size_of(shapes, shape.skip) == net::cell_size_of(shapes, shape.input);
    randomize(add_layer(network, shape), residual ? 0.3F : shape.linear ? 0.6F : 0.9F, random);
  }
  return network;
}

void load_pretrained(const std::filesystem::path& file, FloatNetwork& network) {
  const std::string bytes = read_file(file, kMaxModelBytes);
  size_t used = 0;
  for (FloatLayer& layer : network) {
    if (used >= bytes.size()) break;
    for (std::vector<float>* values : {&layer.weights, &layer.bias}) {
      bytes.copy(reinterpret_cast<char*>(values->data()), sizeof(float) * values->size(),
                 std::min(used, bytes.size()));
      used += sizeof(float) * values->size();
    }
  }
  if (used != bytes.size() || used == 0) throw Error(file, "does not fit the recipe's layers");
}

std::vector<net::LayerShape> shapes_of(const FloatNetwork& network) {
  std::vector<net::LayerShape> shapes;
  for (const FloatLayer& layer : network) {
    if (!layer.head) shapes.push_back(layer.shape);
  }
  return shapes;
}

FloatNetwork zeros_like(FloatNetwork network) {
  for (FloatLayer& layer : network) {
    std::fill(layer.weights.begin(), layer.weights.end(), 0.F);
    std::fill(layer.bias.begin(), layer.bias.end(), 0.F);
  }
  return network;
}

int cell_size_of(const FloatNetwork& network, int map) {
  return map == 0 ? 2 : network[map - 1].shape.stride * cell_size_of(network, network[map - 1].shape.input);
}

}  // namespace subcat::train
