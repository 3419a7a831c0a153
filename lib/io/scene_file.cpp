#include "io/scene_file.h"

#include <cstring>
#include <set>

#include "io/model_fields.h"
#include "io/model_store.h"
#include "io/network_file.h"
#include "subcat/gist.h"
#include "subcat/shape.h"

namespace subcat {
namespace {

using nlohmann::json;
using namespace model_fields;

constexpr int kMaxWords = 256;
constexpr int kMaxBlocks = 16;

Tensor float_tensor(const std::vector<float>& values, int64_t columns) {
  return {"F32",
          {std::ssize(values) / columns, columns},
          {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)}};
}

std::vector<float> read_floats(const TensorFile& file, const std::string& key, int64_t least_rows,
                               int64_t most_rows, int64_t columns) {
  const Tensor& tensor = file.tensor(key, "F32", 2);
  require(tensor.shape[0] >= least_rows && tensor.shape[0] <= most_rows && tensor.shape[1] == columns,
          key + " has an unsupported size");
  std::vector<float> values(tensor.bytes.size() / sizeof(float));
  std::memcpy(values.data(), tensor.bytes.data(), tensor.bytes.size());
  require(std::all_of(values.begin(), values.end(), [](float value) { return std::abs(value) < 1e4F; }),
          key + " holds a value out of range");
  return values;
}

SceneFeatures read_features(const json& entry, TensorFile& file) {
  const std::string type = entry.at("type");
  require(type == "gist" || type == "gist+hog", "it needs features that this release lacks");
  SceneFeatures features{number<int>(entry, "side", Gist::kLeastSize, Gist::kMostSize),
                         number<int>(entry, "gist_size", Gist::kLeastSize, Gist::kMostSize),
                         number<int>(entry, "gist_blocks", 1, kMaxBlocks)};
  if (entry.contains("network")) {
    features.network = take_network(entry["network"], "net0", file);
    features.color = entry.at("color");
  }
  if (type == "gist") return features;
  features.projection = read_floats(file, "projection", SceneFeatures::kPatchLength,
                                    SceneFeatures::kPatchLength, SceneFeatures::kWordLength);
  features.words = read_floats(file, "words", 1, kMaxWords, SceneFeatures::kWordLength);
  return features;
}

SceneLabel read_label(const json& entry, const TensorFile& file, size_t index, int length) {
  SceneLabel label{name(entry, "label")};
  const json& subcategories = list(entry, "subcategories", 1, kMaxSubcategories);
  const Tensor& tensor = file.tensor(fmt::format("{}.templates", index), "I8", 2);
  require(tensor.shape == std::vector<int64_t>{std::ssize(subcategories), length},
          "its templates do not fit its features");
  auto row = tensor.bytes.begin();
  for (const json& subcategory : subcategories) {
    label.subcategories.push_back({subcategory.at("name"),
                                   {row, row + length},
                                   number(subcategory, "scale", 0),
                                   number(subcategory, "bias"),
                                   number<int>(subcategory, "examples", 0)});
    row += length;
  }
  return label;
}

}  // namespace

std::string encode_model(const SceneModel& model) {
  TensorFile file{kSceneKind, {}, {}};
  const SceneFeatures& features = model.features;
  file.tensors["usual_gist"] = float_tensor(model.usual_gist, features.gist_length());
  if (!features.words.empty()) {
    file.tensors["projection"] = float_tensor(features.projection, SceneFeatures::kWordLength);
    file.tensors["words"] = float_tensor(features.words, SceneFeatures::kWordLength);
  }
  json labels = json::array();
  for (const SceneLabel& label : model.labels) {
    Tensor& templates = file.tensors[fmt::format("{}.templates", labels.size())];
    templates = {"I8", {std::ssize(label.subcategories), features.length()}, {}};
    json subcategories = json::array();
    for (const SceneSubcategory& s : label.subcategories) {
      templates.bytes.append(s.weights.begin(), s.weights.end());
      subcategories.push_back(
          {{"name", s.name}, {"scale", s.scale}, {"bias", s.bias}, {"examples", s.examples}});
    }
    labels.push_back({{"label", label.name}, {"subcategories", subcategories}});
  }
  json settings = {{"type", features.words.empty() ? "gist" : "gist+hog"},
                   {"side", features.side},
                   {"gist_size", features.gist_size},
                   {"gist_blocks", features.gist_blocks}};
  if (!model.region.empty()) settings["region"] = model.region;
  if (features.network) {
    require(net::as_network(*features.network) != nullptr, "its features cannot be stored");
    settings["color"] = features.color;
    settings["network"] = write_network(*net::as_network(*features.network), "net0", file);
  }
  file.description = dump_json(json{{"features", settings},
                                    {"labels", labels},
                                    {"sums_subcategories", model.sums_subcategories},
                                    {"sharpness", model.sharpness},
                                    {"threshold", model.threshold},
                                    {"usual_radius", model.usual_radius},
                                    {"training", parse_json(model.training)}});
  return file.serialize();
}

SceneModel decode_scene_model(std::string_view bytes) try {
  TensorFile file = TensorFile::parse(bytes, kSceneKind);
  const json description = parse_json(file.description);
  SceneModel model{read_features(description.at("features"), file)};
  model.region = description["features"].value("region", "");
  parse_areas(model.region);
  std::set<std::string> names;
  for (const json& entry : list(description, "labels", 2, kMaxLabels)) {
    model.labels.push_back(read_label(entry, file, model.labels.size(), model.features.length()));
    require(names.insert(model.labels.back().name).second, "a label occurs twice");
  }
  model.sums_subcategories = description.at("sums_subcategories");
  model.sharpness = number(description, "sharpness", 1e-6, 1e6);
  model.threshold = number(description, "threshold", 0, 1);
  model.usual_gist = read_floats(file, "usual_gist", 1, 1, model.features.gist_length());
  model.usual_radius = number(description, "usual_radius", 0);
  require(description.at("training").is_object(), "training must be an object");
  model.training = description.at("training").dump();
  return model;
} catch (const json::exception& error) {
  throw Error("invalid model: " + describe(error));
}

std::shared_ptr<const SceneModel> load_scene_model(const std::string& name_or_path) {
  return load_shared(name_or_path, decode_scene_model);
}

void save_model(const SceneModel& model, const std::filesystem::path& path) {
  save_checked(encode_model(model), path, decode_scene_model);
}

}  // namespace subcat
