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

// For each layer and channel, the largest value in each of some shards of crops.
std::vector<std::vector<std::vector<float>>> sample_peaks(const FloatNetwork& body, BatchShape batch,
                                                          const ExampleSource& source) {
  std::vector<std::vector<std::vector<float>>> peaks;
  for (const FloatLayer& layer : body)
    peaks.emplace_back(layer.shape.channels, std::vector<float>(kSampleShards));
  Backpropagation passes(body, batch, static_cast<int>(body.size()));
  tbb::parallel_for(0, batch.shards, [&](int shard) {
    for (int sample = shard; sample < kSampleShards; sample += batch.shards) {
      Random random{sample};
      for (int crop = 0; crop < batch.crops_each; ++crop) passes.set_crop(shard, crop, source(random).pixels);
      passes.forward(shard);
      for (size_t layer = 0; layer < body.size(); ++layer) {
        const std::vector<float> values = passes.layer_output(shard, static_cast<int>(layer));
        for (auto value = values.begin(); value != values.end();) {
          for (std::vector<float>& channel : peaks[layer])
            channel[sample] = std::max(channel[sample], *value++);
        }
      }
    }
  });
  return peaks;
}

// What each of a subcategory's outputs is multiplied by, and has added, to become a term of its box.
std::pair<float, float> output_change(int output, float object_cells) {
  return {output == 1 || output == 2 ? 1 / object_cells : 1,
          output >= 3 ? std::log(kUsualCells / object_cells) : 0};
}

Subcategory quantize_template(const FloatLayer& head, int index, const net::Network& features,
                              float object_cells) {
  const std::vector<float>& units = features.layers().back().units;
  Subcategory result{.object_columns = object_cells, .object_rows = object_cells};
  for (int output = 0; output < kTemplateOutputs; ++output) {
    const int channel = index * kTemplateOutputs + output;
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
                         int index) {
  const std::vector<float>& units = features.layers().back().units;
  for (int output = 0; output < kTemplateOutputs; ++output) {
    const int channel = index * kTemplateOutputs + output;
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
  const auto peaks = sample_peaks(body, batch, source);
  std::vector<net::Layer> layers;
  for (const FloatLayer& real : body) {
    net::Layer layer{real.shape, {}, {}, real.bias};
    const std::vector<float> units = input_units(layers, real.shape.input);
    std::vector<float> ranges;
    for (int c = 0; c < real.shape.channels; ++c) {
      std::vector<float> row(real.row(c), real.row(c) + real.fan_in());
      for (size_t i = 0; i < row.size(); ++i) row[i] *= units[i % units.size()];
      const Filter bytes = Filter::quantize(1, 1, row);
      layer.weights.insert(layer.weights.end(), bytes.weights.begin(), bytes.weights.end());
      layer.scales.push_back(bytes.scale);
      ranges.push_back(quantile(peaks[layers.size()][c], 0.9));
    }
    const float least = std::max(kLeastRange * quantile(ranges, 0.5), 1e-3F);
    for (const float range : ranges) layer.units.push_back(std::max(range, least) / kernels::kMostActivation);
    layers.push_back(std::move(layer));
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
          static_cast<float>(layer.weights[i]) * layer.scales[i / real.fan_in()] / units[i % units.size()];
    real.bias = layer.biases;
  }
  return network;
}

Mixture quantize_mixture(const FloatLayer& head, int label, int subcategories,
                         const std::shared_ptr<const net::Network>& features, float object_cells) {
  constexpr float kScoreFloor = -3.5F;
  Mixture mixture{.score_floor = kScoreFloor, .backend = features};
  for (int k = 0; k < subcategories; ++k)
    mixture.subcategories.push_back(
        quantize_template(head, label * subcategories + k, *features, object_cells));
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

void add_templates(FloatNetwork& network, int input, const Model& base,
                   const std::vector<std::string>& labels, int subcategories) {
  constexpr float kUnlikely = -4;
  FloatLayer& head =
      add_head(network, input, DetectionLoss{static_cast<int>(labels.size()), subcategories}.outputs(), 3);
  if (base.mixtures.empty()) {
    Random random{0};
    randomize(head, 0.02F, random);
    for (size_t i = 0; i < head.bias.size(); i += kTemplateOutputs) head.bias[i] = kUnlikely;
    return;
  }
  const net::Network& features = *net::as_network(base.mixtures[0].backend);
  for (int i = 0; i < std::ssize(labels) * subcategories; ++i) {
    const auto same = std::ranges::find_if(base.mixtures, [&](const Mixture& mixture) {
      return mixture.label == labels[i / subcategories] && net::as_network(mixture.backend) == &features;
    });
    const auto& known = (same == base.mixtures.end() ? base.mixtures[0] : *same).subcategories;
    dequantize_template(known[i % subcategories * known.size() / subcategories], features, head, i);
    if (same != base.mixtures.end()) continue;
    std::for_each_n(head.row(i * kTemplateOutputs), head.fan_in(), [&](float& weight) { weight *= 0.8F; });
    head.bias[i * kTemplateOutputs] = kUnlikely;
  }
}

}  // namespace subcat::train
