#include "io/network_file.h"

#include <cstring>

#include "io/model_fields.h"
#include "subcat/pyramid.h"

namespace subcat {

nlohmann::json write_network(const net::Network& network, const std::string& prefix, TensorFile& file) {
  file.version = TensorFile::kVersionWithNetworks;
  nlohmann::json layers = nlohmann::json::array();
  for (const net::Layer& layer : network.layers()) {
    const std::string name = fmt::format("{}.{}", prefix, layers.size());
    const auto [input, channels, size, stride, skip] = layer.shape;
    file.tensors[name + ".weights"] = {
        "I8",
        {channels, size, size, std::ssize(layer.weights) / (channels * size * size)},
        {layer.weights.begin(), layer.weights.end()}};
    Tensor& terms = file.tensors[name + ".terms"] = {"F32", {3, channels}, {}};
    for (const auto* values : {&layer.scales, &layer.biases, &layer.units})
      terms.bytes.append(reinterpret_cast<const char*>(values->data()), sizeof(float) * channels);
    layers.push_back({{"input", input}, {"stride", stride}, {"skip", skip}});
  }
  return {{"layers", layers}, {"finest_level", network.finest_level()}, {"level_step", network.level_step()}};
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
    model_fields::require(channels >= 1 && channels <= net::kMaxChannels && weights.shape[1] <= 3 &&
                              terms.shape == std::vector<int64_t>{3, channels},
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
    file.tensors.erase(name + ".weights");
  }
  return std::make_shared<net::Network>(std::move(layers),
                                        number<int>(entry, "finest_level", Pyramid::kFinestLevel, 0),
                                        number<int>(entry, "level_step", 1, kLevelsPerOctave));
}

}  // namespace subcat
