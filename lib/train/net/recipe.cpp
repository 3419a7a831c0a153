#include "train/net/recipe.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "detect/net/network.h"
#include "io/files.h"
#include "io/text.h"
#include "subcat/error.h"
#include "subcat/model.h"
#include "subcat/scaled_frame.h"

namespace subcat::train {
namespace {

// One YAML mapping, all of whose keys must be taken.
class Section {
 public:
  static void visit(const YAML::Node& node, const std::function<void(Section&)>& read) {
    if (!node.IsMap() && !node.IsNull()) refuse(node, "there must be keys and values here");
    Section section(node);
    read(section);
    for (const auto& entry : node) {
      if (std::ranges::count(section.taken_, entry.first.Scalar()) == 0)
        refuse(entry.first, fmt::format("\"{}\" is no setting", entry.first.Scalar()));
    }
  }

  [[noreturn]] static void refuse(const YAML::Node& node, const std::string& cause) {
    throw Error(fmt::format("line {}: {}", node.Mark().line + 1, cause));
  }

  YAML::Node take(const std::string& key) { return node_[taken_.emplace_back(key)]; }

  template <typename T>
  void operator()(const std::string& key, T& value, double least, double most) {
    const YAML::Node given = take(key);
    if (given && !(YAML::convert<T>::decode(given, value) && value >= least && value <= most))
      refuse(given, fmt::format("{} must be from {} to {}", key, least, most));
  }

  template <typename T>
  void operator()(const std::string& key, T& value) {
    if (const YAML::Node given = take(key))
      value = given.as<std::conditional_t<std::is_same_v<T, std::filesystem::path>, std::string, T>>();
  }

  void inside(const std::string& key, const std::function<void(Section&)>& read) {
    if (const YAML::Node given = take(key)) Section::visit(given, read);
  }

 private:
  explicit Section(const YAML::Node& node) : node_(node) {}

  const YAML::Node node_;
  std::vector<std::string> taken_;
};

// Maps are named by the layers that write them.
std::vector<net::LayerShape> read_layers(const YAML::Node& table) {
  std::vector<net::LayerShape> layers;
  std::map<std::string, int> maps;
  for (const YAML::Node& row : table) {
    net::LayerShape shape{.input = static_cast<int>(layers.size()), .size = 1};
    Section::visit(row, [&](Section& read) {
      read("channels", shape.channels, 1, net::kMaxChannels);
      read("size", shape.size, 1, 5);
      read("depthwise", shape.depthwise);
      read("linear", shape.linear);
      read("output", shape.output);
      read("stride", shape.stride, 1, 2);
      for (const auto& [key, map] : {std::pair("from", &shape.input), {"add", &shape.skip}}) {
        const YAML::Node name = read.take(key);
        if (name && !maps.contains(name.Scalar())) Section::refuse(name, "no earlier layer has this name");
        if (name) *map = maps[name.Scalar()];
      }
      if (const YAML::Node name = read.take("name"))
        maps[name.Scalar()] = static_cast<int>(layers.size()) + 1;
    });
    layers.push_back(shape);
  }
  if (!layers.empty()) net::check_shapes(layers);
  return layers;
}

void read_augmentation(Section& read, Augmentation& a) {
  for (const auto& [key, chance] : std::map<std::string, float*>{{"background", &a.background},
                                                                 {"on_object", &a.on_object},
                                                                 {"shrink", &a.shrink},
                                                                 {"rotate", &a.rotate},
                                                                 {"mosaic", &a.mosaic},
                                                                 {"mixup", &a.mixup},
                                                                 {"tile", &a.tile},
                                                                 {"compress", &a.compress},
                                                                 {"turn", &a.turn},
                                                                 {"degrade", &a.degrade},
                                                                 {"copy_paste", &a.copy_paste},
                                                                 {"occlude", &a.occlude},
                                                                 {"bad_light", &a.bad_light},
                                                                 {"face_mask", &a.face_mask},
                                                                 {"infrared", &a.infrared},
                                                                 {"low_resolution", &a.low_resolution},
                                                                 {"motion_blur", &a.motion_blur},
                                                                 {"close_up", &a.close_up}})
    read(key, *chance, 0, 1);
  read("degrees", a.degrees, 0, 180);
}

void read_stage(Section& read, Recipe& r) {
  const YAML::Node layers = read.take("layers");
  r.layers = layers ? read_layers(layers) : std::vector<net::LayerShape>();
  read("pretrained", r.pretrained = "");
  read("frozen_layers", r.frozen_layers, 0, net::kMaxLayers);
  read("shared_boxes", r.shared_boxes);
  read("widen", r.widen = false);
  read("single_label", r.single_label);
  read("subcategories", r.subcategories, 0, kMaxSubcategories);
  read("steps", r.steps, 1, 1e8);
  read("shards", r.batch.shards, 1, 64);
  read("crops_each", r.batch.crops_each, 1, 64);
  read("crop_side", r.batch.side, 192, 1024);
  if (r.batch.side % net::kCoarsestCell != 0) throw Error("crop_side must be a multiple of 32");
  read("learning_rate", r.learning_rates.hidden, 0, 1);
  read("head_learning_rate", r.learning_rates.head, 0, 1);
  read("relative_steps", r.learning_rates.relative);
  read("backbone_layers", r.learning_rates.backbone_layers, 0, net::kMaxLayers);
  read("backbone_learning_rate", r.learning_rates.backbone_share, 0, 1);
  read("weight_decay", r.learning_rates.decay, 0, 1);
  read("final_learning_rate", r.final_hidden, 0, 1);
  read("final_head_learning_rate", r.final_head, 0, 1);
  read("warmup", r.warmup, 1e-6, 1);
  read("latent_after", r.latent_after, 0, 1);
  read("held_out_until", r.held_out_until, 0, 1);
  read("ema", r.ema, 0, 1);
  read("validation", r.validation);
  read.inside("folder_weights", [&, folders = read.take("folder_weights")](Section& weights) {
    for (const auto& entry : folders)
      weights(entry.first.Scalar(), r.folder_weights[entry.first.Scalar()], 1e-6, 1e6);
  });
  read("crowd_power", r.crowd_power, 0, 1);
  read("label_balance", r.label_balance, 0, 1);
  read("remembered_pictures", r.remembered_pictures, 0, INT32_MAX);
  read.inside("augmentation", [&](Section& inner) { read_augmentation(inner, r.augmentation); });
  read("box_weight", r.box_weight, 0, 100);
  read("teacher_maps", r.teacher_maps);
  read("distillation", r.distillation);
  read("least_size", r.sizes.least_size, 4, 64);
  read("crop_level", r.sizes.crop_level, -10, 10);
  read("resolution", r.sizes.resolution, 8, 1000);
  read("largest_size", r.largest_size, 64, 1024);
  read("native_height", r.sizes.native_height, 8, 256);
  read("min_height_factor", r.sizes.min_height_factor, 0.01, 100);
  read("level_step", r.level_step, 1, 5);
}

// yaml-cpp's own LoadAll never ends on a stray comma. Each document keeps the numbers of its lines.
std::vector<YAML::Node> documents_of(const std::string& text) {
  std::vector<YAML::Node> documents;
  std::string document;
  for (const std::string& line : split_lines(text + "\n---", "\r")) {
    if (!line.starts_with("---")) {
      document += line + '\n';
      continue;
    }
    if (const YAML::Node node = YAML::Load(document); !node.IsNull()) documents.push_back(node);
    document.assign(std::ranges::count(document, '\n') + 1, '\n');
  }
  return documents;
}

}  // namespace

Recipe default_recipe_for(const net::Network* start) {
  Recipe recipe;
  if (!start || start->template_size() > 1) return recipe;
  const auto& layers = start->layers();
  const auto widest =
      std::ranges::max_element(layers, {}, [](const net::Layer& layer) { return layer.shape.channels; });
  recipe.learning_rates = {.hidden = 0.015F,
                           .head = 0.002F,
                           .relative = true,
                           .backbone_layers = static_cast<int>(widest - layers.begin()) + 1,
                           .backbone_share = 0.3F};
  while (start->cell_size_of(recipe.frozen_layers) < start->finest_cell_size()) ++recipe.frozen_layers;
  recipe.final_hidden = 0;
  recipe.box_weight = 2;
  recipe.largest_size = 200;
  recipe.level_step = kLevelsPerOctave;
  return recipe;
}

Recipe read_recipe(const std::filesystem::path& file, int stage, Recipe recipe) {
  constexpr size_t kMostBytes = 1 << 20;
  const std::string text = read_file(file, kMostBytes);
  try {
    const std::vector<YAML::Node> stages = documents_of(text);
    if (stage < 1 || stage > std::ssize(stages))
      throw Error(fmt::format("it has {} stages, so there is no stage {}", stages.size(), stage));
    for (const YAML::Node& node : std::span(stages).first(stage)) {
      Section::visit(node, [&](Section& read) { read_stage(read, recipe); });
      recipe.text += YAML::Dump(node);
    }
    return recipe;
  } catch (const std::runtime_error& error) {
    throw Error(file, error.what());
  }
}

}  // namespace subcat::train
