// The hyperparameters of the network trainer. The defaults are those of `subcat train`, and docs/recipes.md
// explains each.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "detect/net/network.h"
#include "train/net/augmentation.h"
#include "train/net/backpropagation.h"
#include "train/net/optimizer.h"

namespace subcat::train {

struct Recipe {
  /// The sizes that a model is made for, in pixels of a level.
  struct Sizes {
    float least_size = 0;  ///< Of the objects in crops. If it is 0, all of these are chosen from the data.
    int crop_level = -1;   ///< The level that crops are scaled around.
    float resolution = INFINITY;  ///< Crops are scaled so that default_min_height() spans no more.
    float native_height = 44;
    float min_height_factor = 1;
  };

  std::vector<net::LayerShape> layers;  ///< If there are any, they start from random weights.
  std::filesystem::path pretrained;     ///< Weights for the first of them.
  bool widen = false;
  int frozen_layers = 0;
  bool shared_boxes = false;
  int subcategories = 0;
  std::string single_label;

  int steps = 0;  ///< 0 to choose by the number of pictures.
  BatchShape batch;
  LearningRates learning_rates{.hidden = 0.007F, .head = 0.002F, .decay = 0.02F};
  // The shares of the two learning rates that are left at the end.
  float final_hidden = 0.2F;
  float final_head = 0;
  // Shares of the steps.
  float warmup = 0.05F;
  float latent_after = 0.3F;
  float held_out_until = 0.65F;
  float ema = 0.12F;

  std::filesystem::path validation;
  std::map<std::string, float> folder_weights;
  float crowd_power = 0;
  double label_balance = 0.8;
  int remembered_pictures = INT32_MAX;
  Augmentation augmentation;
  float box_weight = 0.7F;
  std::filesystem::path teacher_maps;
  std::map<int, float> distillation;  ///< The weight of the loss on each map that imitates the teacher.

  Sizes sizes;
  int level_step = 4;
  float largest_size = 0;  ///< Of the objects in crops; 0 for what suits a network of one map.

  std::string text;  ///< As it was read.
};

/// What `subcat train` uses to fine-tune a network, which may be null.
Recipe default_recipe_for(const net::Network* start);

/// Each YAML document of the file is a stage, which changes the settings of the one before. `layers`,
/// `pretrained` and `widen` apply only in their own stage. Throws Error for an unknown key or an unusable
/// value.
Recipe read_recipe(const std::filesystem::path& file, int stage, Recipe recipe = {});

}  // namespace subcat::train
