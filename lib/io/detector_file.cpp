#include "io/detector_file.h"

#include "io/model_fields.h"
#include "io/model_store.h"
#include "io/network_file.h"
#include "subcat/pyramid.h"

namespace subcat {
namespace {

using nlohmann::json;
using namespace model_fields;

// The features of the labels that name no network.
json hog_settings() {
  const FeatureTraits& traits = hog_extractor()->traits();
  return {{"type", traits.kind},
          {"input", "luma"},
          {"channels", traits.channels},
          {"byte_scale", static_cast<int>(traits.scale)},
          {"levels_per_octave", kLevelsPerOctave}};
}

json write(const Filter& filter, const std::string& tensor, TensorFile& file) {
  if (filter.empty()) return nullptr;
  file.tensors[tensor] = {
      "I8", {filter.rows, filter.columns, filter.channels()}, {filter.weights.begin(), filter.weights.end()}};
  return {{"tensor", tensor}, {"scale", filter.scale}};
}

json write(const Subcategory& subcategory, const std::string& prefix, TensorFile& file) {
  json parts = json::array();
  for (const Part& part : subcategory.parts) {
    parts.push_back({{"filter", write(part.filter, fmt::format("{}.part{}", prefix, parts.size()), file)},
                     {"x", part.anchor.x},
                     {"y", part.anchor.y},
                     {"cost_x", {part.cost_x.quadratic, part.cost_x.linear}},
                     {"cost_y", {part.cost_y.quadratic, part.cost_y.linear}}});
  }
  json regressors = json::array();
  for (const BoxRegressor& regressor : subcategory.regressors) {
    regressors.push_back(
        {{"root", write(regressor.root, fmt::format("{}.box{}", prefix, regressors.size()), file)},
         {"part_shifts", regressor.part_shifts},
         {"bias", regressor.bias}});
  }
  json sketch;
  if (const std::vector<int8_t>& weights = subcategory.sketch.weights; !weights.empty()) {
    sketch = {{"tensor", prefix + ".sketch"}, {"threshold", subcategory.sketch.threshold}};
    file.tensors[prefix + ".sketch"] = {"I8",
                                        {subcategory.root.rows, subcategory.root.columns, kSketchChannels},
                                        {weights.begin(), weights.end()}};
  }
  return {{"sketch", sketch},
          {"gate", write(subcategory.gate, prefix + ".gate", file)},
          {"gate_threshold", subcategory.gate_threshold},
          {"root", write(subcategory.root, prefix + ".root", file)},
          {"fine", write(subcategory.fine, prefix + ".fine", file)},
          {"parts", parts},
          {"bias", subcategory.bias},
          {"object_columns", subcategory.object_columns},
          {"object_rows", subcategory.object_rows},
          {"regressors", regressors},
          {"sigmoid", encode(subcategory.sigmoid)},
          {"prototype", write(subcategory.prototype, prefix + ".prototype", file)},
          {"examples", subcategory.examples}};
}

// Each tensor is taken out of the file, so that a small file cannot expand by naming one many times.
Filter take_filter(const json& entry, TensorFile& file) {
  if (entry.is_null()) return {};
  const std::string key = entry.at("tensor");
  const Tensor& tensor = file.tensor(key, "I8", 3);
  const auto side_fits = [](int64_t side) { return side >= 1 && side <= 2 * kMaxRootSide; };
  require(side_fits(tensor.shape[0]) && side_fits(tensor.shape[1]) && tensor.shape[2] > 0,
          key + " has an unsupported size");
  Filter filter{static_cast<int>(tensor.shape[1]),
                static_cast<int>(tensor.shape[0]),
                number(entry, "scale"),
                {tensor.bytes.begin(), tensor.bytes.end()}};
  file.tensors.erase(key);
  return filter;
}

Part read_part(const json& entry, TensorFile& file) {
  const auto cost = [&](const char* key) {
    const json& terms = list(entry, key, 2, 2);
    return ShiftCost{in_range(terms[0], key), in_range(terms[1], key)};
  };
  return {take_filter(entry.at("filter"), file),
          {number<int>(entry, "x"), number<int>(entry, "y")},
          cost("cost_x"),
          cost("cost_y")};
}

BoxRegressor read_regressor(const json& entry, TensorFile& file) {
  BoxRegressor regressor{take_filter(entry.at("root"), file), {}, number(entry, "bias")};
  for (const json& weight : list(entry, "part_shifts", 0, size_t{2} * kMaxParts)) {
    regressor.part_shifts.push_back(in_range(weight, "part_shifts"));
  }
  return regressor;
}

Sketch read_sketch(const json& entry, const Filter& root, const TensorFile& file) {
  if (entry.is_null()) return {};
  const Tensor& tensor = file.tensor(entry.at("tensor"), "I8", 3);
  require(tensor.shape == std::vector<int64_t>{root.rows, root.columns, kSketchChannels},
          "a sketch differs from its root");
  return {{tensor.bytes.begin(), tensor.bytes.end()}, number<int32_t>(entry, "threshold")};
}

Subcategory read_subcategory(const json& entry, TensorFile& file) {
  Subcategory result;
  result.root = take_filter(entry.at("root"), file);
  result.gate = take_filter(entry.at("gate"), file);
  result.fine = take_filter(entry.at("fine"), file);
  for (const json& part : list(entry, "parts", 0, kMaxParts)) result.parts.push_back(read_part(part, file));
  const json& regressors = list(entry, "regressors", result.regressors.size(), result.regressors.size());
  for (size_t i = 0; i < regressors.size(); ++i) result.regressors[i] = read_regressor(regressors[i], file);
  result.sketch = read_sketch(entry.at("sketch"), result.root, file);
  result.gate_threshold = number(entry, "gate_threshold");
  result.bias = number(entry, "bias");
  result.object_columns = number(entry, "object_columns");
  result.object_rows = number(entry, "object_rows");
  result.sigmoid = sigmoid(entry.at("sigmoid"));
  result.prototype = take_filter(entry.at("prototype"), file);
  result.examples = number<int>(entry, "examples");
  return result;
}

Mixture read_mixture(const json& entry, TensorFile& file) {
  Mixture mixture;
  mixture.label = entry.at("label");
  for (const json& subcategory : list(entry, "subcategories", 1, kMaxSubcategories)) {
    mixture.subcategories.push_back(read_subcategory(subcategory, file));
  }
  for (const json& channel : list(entry, "sketch_channels", 0, kSketchChannels))
    mixture.sketch_channels.push_back({take_filter(channel.at("weights"), file), number(channel, "offset")});
  mixture.score_floor = number(entry, "score_floor");
  mixture.support_weight = number(entry, "support_weight");
  mixture.confidence = sigmoid(entry.at("confidence"));
  mixture.threshold = number(entry, "threshold");
  mixture.min_height_factor = number(entry, "min_height_factor");
  if (entry.contains("bend")) mixture.bend = number(entry, "bend", 0);
  if (entry.contains("least_size")) mixture.least_size = number(entry, "least_size", 0);
  require(entry.at("training").is_object(), "training must be an object");
  mixture.training = entry.at("training").dump();
  return mixture;
}

}  // namespace

std::string encode_model(const Model& model) {
  TensorFile file{kDetectorKind, {}, {}};
  json description = {{"features", hog_settings()}};
  std::vector<SharedBackend> networks;
  json& mixtures = description["mixtures"] = json::array();
  for (const Mixture& mixture : model.mixtures) {
    json subcategories = json::array();
    for (const Subcategory& subcategory : mixture.subcategories) {
      subcategories.push_back(
          write(subcategory, fmt::format("{}.{}", mixtures.size(), subcategories.size()), file));
    }
    json channels = json::array();
    for (const SketchChannel& channel : mixture.sketch_channels) {
      channels.push_back(
          {{"weights",
            write(channel.weights, fmt::format("{}.channel{}", mixtures.size(), channels.size()), file)},
           {"offset", channel.offset}});
    }
    mixtures.push_back({{"label", mixture.label},
                        {"sketch_channels", channels},
                        {"subcategories", subcategories},
                        {"score_floor", mixture.score_floor},
                        {"support_weight", mixture.support_weight},
                        {"confidence", encode(mixture.confidence)},
                        {"threshold", mixture.threshold},
                        {"min_height_factor", mixture.min_height_factor},
                        {"training", parse_json(mixture.training)}});
    if (mixture.bend > 0) mixtures.back()["bend"] = mixture.bend;
    if (mixture.least_size > 0) mixtures.back()["least_size"] = mixture.least_size;
    if (mixture.backend == SharedBackend() && mixture.extractor == SharedExtractor()) continue;
    const net::Network* network = net::as_network(mixture.backend);
    require(network != nullptr, "its features cannot be stored");
    const size_t index = std::ranges::find(networks, mixture.backend) - networks.begin();
    mixtures.back()["network"] = index;
    if (index < networks.size()) continue;
    networks.push_back(mixture.backend);
    description["networks"].push_back(write_network(*network, fmt::format("net{}", index), file));
  }
  file.description = dump_json(description);
  return file.serialize();
}

Model decode_model(std::string_view bytes) {
  TensorFile file = TensorFile::parse(bytes, kDetectorKind);
  try {
    const json description = parse_json(file.description);
    require(description.at("features") == hog_settings(), "it needs features that this release lacks");
    std::vector<SharedBackend> networks;
    if (description.contains("networks")) {
      for (const json& entry : list(description, "networks", 1, kMaxLabels))
        networks.emplace_back(take_network(entry, fmt::format("net{}", networks.size()), file));
    }
    Model model;
    for (const json& entry : list(description, "mixtures", 1, kMaxLabels)) {
      Mixture& mixture = model.mixtures.emplace_back(read_mixture(entry, file));
      if (entry.contains("network"))
        mixture.backend =
            networks[number<size_t>(entry, "network", 0, static_cast<double>(networks.size()) - 1)];
    }
    validate(model);
    return model;
  } catch (const json::exception& error) {
    throw Error("invalid model: " + describe(error));
  }
}

std::shared_ptr<const Model> load_model(const std::string& name_or_path) {
  return load_shared(name_or_path, decode_model);
}

void save_model(const Model& model, const std::filesystem::path& path) {
  save_checked(encode_model(model), path, decode_model);
}

}  // namespace subcat
