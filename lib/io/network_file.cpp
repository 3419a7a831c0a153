#include "io/network_file.h"

#include <cstring>

#include "io/model_fields.h"
#include "subcat/pyramid.h"

namespace subcat {
namespace {

constexpr std::array kLayerFlags = {std::pair("depthwise", &net::LayerShape::depthwise),
                                    std::pair("linear", &net::LayerShape::linear),
                                    std::pair("output", &net::LayerShape::output)};

bool fits_version_2(const net::Network& network) {
  for (int i = 0; i < std::ssize(network.layers()); ++i) {
    const auto [input, channels, size, stride, skip, depthwise, linear, output] = network.layers()[i].shape;
    const bool adds_other =
        skip > 0 && skip != input && network.cell_size_of(skip - 1) == network.cell_size_of(i);
    if (depthwise || linear || output || adds_other || size == 2 || channels > 512 || i >= 64 ||
        network.cell_size_of(i) < 4)
      return false;
  }
  return network.largest_size() == net::Network::kLargestOfOneMap;
}

}  // namespace

nlohmann::json write_network(const net::Network& network, const std::string& prefix, TensorFile& file) {
  nlohmann::json entry = {{"finest_level", network.finest_level()}, {"level_step", network.level_step()}};
  const bool is_plain = fits_version_2(network);
  file.version =
      std::max(file.version, is_plain ? TensorFile::kVersionWithNetworks : TensorFile::kVersionWithBackbones);
  if (!is_plain) entry["largest_size"] = network.largest_size();
  nlohmann::json& layers = entry["layers"];
  for (const net::Layer& layer : network.layers()) {
    const std::string name = fmt::format("{}.{}", prefix, layers.size());
    const net::LayerShape& shape = layer.shape;
    file.tensors[name + ".weights"] = {
        "I8",
        {shape.channels, shape.size, shape.size,
         std::ssize(layer.weights) / (shape.channels * shape.size * shape.size)},
        {layer.weights.begin(), layer.weights.end()}};
    Tensor& terms = file.tensors[name + ".terms"] = {"F32", {shape.linear ? 4 : 3, shape.channels}, {}};
    for (const auto* values : {&layer.scales, &layer.biases, &layer.units, &layer.zero_points})
      terms.bytes.append(reinterpret_cast<const char*>(values->data()), sizeof(float) * values->size());
    layers.push_back({{"input", shape.input}, {"stride", shape.stride}, {"skip", shape.skip}});
    for (const auto& [key, flag] : kLayerFlags) {
      if (shape.*flag) layers.back()[key] = true;
    }
  }
  return entry;
}

std::shared_ptr<const net::Network> take_network(const nlohmann::json& entry, const std::string& prefix,
                                                 TensorFile& file) {
  using model_fields::number;
  std::vector<net::Layer> layers;
  for (const nlohmann::json& fields : model_fields::list(entry, "layers", 1, net::kMaxLayers)) {
    const std::string name = fmt::format("{}.{}", prefix, layers.size());
    const Tensor& weights = file.tensor(name + ".weights", "I8", 4);
    const Tensor& terms = file.tensor(name + ".terms", "F32", 2);
    const int64_t channels = weights.shape[0];
    model_fields::require(
        channels >= 1 && channels <= net::kMaxChannels && weights.shape[1] <= 5 &&
            terms.shape == std::vector<int64_t>{fields.value("linear", false) ? 4 : 3, channels},
        name + " has an unsupported size");
    const auto row = [&](size_t index) {
      std::vector<float> values(channels);
      std::memcpy(values.data(), &terms.bytes[index * sizeof(float) * channels], sizeof(float) * channels);
      return values;
    };
    layers.push_back(
        {{number<int>(fields, "input"), static_cast<int>(channels), static_cast<int>(weights.shape[1]),
          number<int>(fields, "stride"), number<int>(fields, "skip")},
         {weights.bytes.begin(), weights.bytes.end()},
         row(0),
         row(1),
         row(2)});
    for (const auto& [key, flag] : kLayerFlags) layers.back().shape.*flag = fields.value(key, false);
    if (layers.back().shape.linear) layers.back().zero_points = row(3);
    file.tensors.erase(name + ".weights");
  }
  return std::make_shared<net::Network>(
      std::move(layers), number<int>(entry, "finest_level", Pyramid::kFinestLevel, 0),
      number<int>(entry, "level_step", 1, kLevelsPerOctave),
      entry.contains("largest_size") ? number(entry, "largest_size", 32, 4096)
                                     : net::Network::kLargestOfOneMap);
}

}  // namespace subcat
