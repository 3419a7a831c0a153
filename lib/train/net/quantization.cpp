#include "train/net/quantization.h"

#include <tbb/parallel_for.h>

#include "kernels/convolve.h"
#include "train/common/statistics.h"

namespace subcat::train {
namespace {

constexpr int kSampleShards = 16;
// A channel that is quiet on the training crops may not be on other pictures.
constexpr float kLeastRange = 0.3F;  // Of its layer's median.

std::vector<float> input_units(const std::vector<net::Layer>& layers, int map) {
  return map == 0 ? std::vector<float>(net::kFoldedChannels, net::kPixelUnit) : layers[map - 1].units;
}

// A channel's least and largest value in each of some shards of crops.
struct Extremes {
  std::vector<float> least = std::vector<float>(kSampleShards);
  std::vector<float> most = std::vector<float>(kSampleShards);
};

// By layer and channel.
std::vector<std::vector<Extremes>> sample_extremes(const FloatNetwork& body, BatchShape batch,
                                                   const ExampleSource& source) {
  std::vector<std::vector<Extremes>> extremes;
  for (const FloatLayer& layer : body) extremes.emplace_back(layer.shape.channels);
  batch.crops_each = std::min(batch.crops_each, 2);
  Backpropagation passes(body, batch, static_cast<int>(body.size()));
  tbb::parallel_for(0, batch.shards, [&](int shard) {
    for (int sample = shard; sample < kSampleShards; sample += batch.shards) {
      Random random{sample};
      for (int crop = 0; crop < batch.crops_each; ++crop) passes.set_crop(shard, crop, source(random).pixels);
      passes.forward(shard);
      for (size_t layer = 0; layer < body.size(); ++layer) {
        const std::vector<float> values = passes.layer_output(shard, static_cast<int>(layer));
        for (auto value = values.begin(); value != values.end();) {
          for (Extremes& channel : extremes[layer]) {
            channel.least[sample] = std::min(channel.least[sample], *value);
            channel.most[sample] = std::max(channel.most[sample], *value++);
          }
        }
      }
    }
  });
  return extremes;
}

void choose_units(net::Layer& layer, const std::vector<Extremes>& channels) {
  std::vector<float> ranges;
  ranges.reserve(channels.size());
  for (const Extremes& channel : channels)
    ranges.push_back(quantile(channel.most, 0.9) - quantile(channel.least, 0.14));
  const float least = std::max(kLeastRange * quantile(ranges, 0.5), 1e-3F);
  for (size_t c = 0; c < channels.size(); ++c) {
    const float range = std::max(ranges[c], least);
    layer.units.push_back(range / kernels::kMostActivation);
    if (layer.shape.linear)
      layer.zero_points.push_back(
          std::round(((range - ranges[c]) / 2 - quantile(channels[c].least, 0.14)) / layer.units[c]));
  }
}

// The unit of the input that one of a layer's weights multiplies.
float unit_at(const FloatLayer& layer, const std::vector<float>& units, size_t weight) {
  return units[layer.shape.depthwise ? weight / layer.fan_in() : weight % units.size()];
}

int output_of(const DetectionLoss& layout, int index, int term) {
  return term == 0 ? layout.score_output(index) : layout.before_box(index) + term;
}

// What each of a subcategory's outputs is multiplied by, and has added, to become a term of its box.
std::pair<float, float> output_change(int output, float object_cells) {
  return {output == 1 || output == 2 ? 1 / object_cells : 1,
          output >= 3 ? std::log(kUsualCells / object_cells) : 0};
}

Subcategory quantize_template(const FloatLayer& head, const DetectionLoss& layout, int index,
                              const net::Network& features, float object_cells) {
  const std::vector<float>& units = features.output_units();
  Subcategory result{.object_columns = object_cells, .object_rows = object_cells};
  for (int output = 0; output < kTemplateOutputs; ++output) {
    const int channel = output_of(layout, index, output);
    const auto [factor, offset] = output_change(output, object_cells);
    std::vector<float> row(head.row(channel), head.row(channel) + head.fan_in());
    for (size_t i = 0; i < row.size(); ++i)
      row[i] *= factor * units[i % units.size()] * features.traits().scale;
    (output == 0 ? result.root : result.regressors.at(output - 1).root) =
        Filter::quantize(head.shape.size, head.shape.size, row);
    (output == 0 ? result.bias : result.regressors.at(output - 1).bias) =
        factor * head.bias[channel] + offset;
  }
  return result;
}

void dequantize_template(const Subcategory& subcategory, const net::Network& features, FloatLayer& head,
                         const DetectionLoss& layout, int index) {
  const std::vector<float>& units = features.output_units();
  for (int output = 0; output < kTemplateOutputs; ++output) {
    const int channel = output_of(layout, index, output);
    const auto [factor, offset] = output_change(output, subcategory.object_rows);
    const std::vector<float> row =
        (output == 0 ? subcategory.root : subcategory.regressors.at(output - 1).root).dequantize();
    for (size_t i = 0; i < std::min<size_t>(row.size(), head.fan_in() / head.inputs * units.size()); ++i) {
      head.row(channel)[i / units.size() * head.inputs + i % units.size()] =
          row[i] / (factor * units[i % units.size()] * features.traits().scale);
    }
    head.bias[channel] =
        ((output == 0 ? subcategory.bias : subcategory.regressors.at(output - 1).bias) - offset) / factor;
  }
}

}  // namespace

std::vector<net::Layer> quantize_layers(const FloatNetwork& network, const BatchShape& batch,
                                        const ExampleSource& source) {
  const FloatNetwork body(network.begin(), std::ranges::find_if(network, &FloatLayer::head));
  const auto extremes = sample_extremes(body, batch, source);
  std::vector<net::Layer> layers;
  std::vector<float> output_units;
  for (const FloatLayer& real : body) {
    net::Layer& layer = layers.emplace_back(net::Layer{real.shape, {}, {}, real.bias});
    choose_units(layer, extremes[layers.size() - 1]);
    if (!real.shape.output) continue;
    output_units.resize(layer.units.size());
    std::ranges::transform(output_units, layer.units, output_units.begin(), std::ranges::max);
  }
  for (size_t i = 0; i < body.size(); ++i) {
    const FloatLayer& real = body[i];
    if (real.shape.output) layers[i].units = output_units;
    const std::vector<float> units = input_units(layers, real.shape.input);
    std::vector<float> weights = real.weights;
    for (size_t j = 0; j < weights.size(); ++j) weights[j] *= unit_at(real, units, j);
    for (int c = 0; c < real.shape.channels; ++c) {
      const Filter bytes =
          Filter::quantize(1, 1, std::span(weights).subspan(c * real.fan_in(), real.fan_in()));
      layers[i].weights.insert(layers[i].weights.end(), bytes.weights.begin(), bytes.weights.end());
      layers[i].scales.push_back(bytes.scale);
    }
  }
  return layers;
}

FloatNetwork dequantize_layers(const net::Network& features) {
  FloatNetwork network;
  for (const net::Layer& layer : features.layers()) {
    FloatLayer& real = add_layer(network, layer.shape);
    const std::vector<float> units = input_units(features.layers(), layer.shape.input);
    for (size_t i = 0; i < real.weights.size(); ++i)
      real.weights[i] =
          static_cast<float>(layer.weights[i]) * layer.scales[i / real.fan_in()] / unit_at(real, units, i);
    real.bias = layer.biases;
  }
  return network;
}

Mixture quantize_mixture(const FloatNetwork& network, const DetectionLoss& layout, int label,
                         const std::shared_ptr<const net::Network>& features, float native_height) {
  constexpr float kScoreFloor = -3.5F;
  const FloatLayer& head = network[network.size() - features->outputs().size()];
  Mixture mixture{.score_floor = kScoreFloor, .backend = features};
  for (int k = 0; k < layout.subcategories; ++k)
    mixture.subcategories.push_back(
        quantize_template(head, layout, label * layout.subcategories + k, *features,
                          native_height / static_cast<float>(features->finest_cell_size())));
  return mixture;
}

void take_weights(const Model& tuned, Model& calibrated) {
  for (size_t i = 0; i < tuned.mixtures.size(); ++i) {
    Mixture& mixture = calibrated.mixtures[i];
    mixture.backend = tuned.mixtures[i].backend;
    for (size_t k = 0; k < mixture.subcategories.size(); ++k) {
      const Sigmoid sigmoid = mixture.subcategories[k].sigmoid;
      mixture.subcategories[k] = tuned.mixtures[i].subcategories[k];
      mixture.subcategories[k].sigmoid = sigmoid;
    }
  }
}

void add_templates(FloatNetwork& network, const Model& base, const std::vector<std::string>& labels,
                   const DetectionLoss& layout) {
  constexpr float kUnlikely = -4;
  const std::vector<int> outputs = net::outputs_of(shapes_of(network));
  FloatLayer& head =
      add_head(network, outputs[0] + 1, layout.outputs(), network[outputs[0]].shape.output ? 1 : 3);
  Random random{0};
  if (base.mixtures.empty()) randomize(head, 0.02F, random);
  for (int i = 0; i < layout.templates(); ++i) {
    const int score = layout.score_output(i);
    head.bias[score] = kUnlikely;
    if (base.mixtures.empty()) continue;
    const auto same = std::ranges::find_if(base.mixtures, [&](const Mixture& mixture) {
      return mixture.label == labels[i / layout.subcategories] && mixture.backend == base.mixtures[0].backend;
    });
    const auto& known = (same == base.mixtures.end() ? base.mixtures[0] : *same).subcategories;
    dequantize_template(known[i % layout.subcategories * known.size() / layout.subcategories],
                        *net::as_network(base.mixtures[0].backend), head, layout, i);
    if (same != base.mixtures.end()) continue;
    std::for_each_n(head.row(score), head.fan_in(), [&](float& weight) { weight *= 0.8F; });
    head.bias[score] = kUnlikely;
  }
  for (const int layer : std::span(outputs).subspan(1)) tie_head(network, layer + 1);
}

}  // namespace subcat::train
