// What training settles from the data alone: scale, subcategories and duration.
#pragma once

#include <string>
#include <vector>

#include "train/net/detection_loss.h"
#include "train/net/recipe.h"

namespace subcat::train {

struct TrainingPlan {
  /// Crops are cut at up to this many times the finest scale.
  static constexpr float kOversampling = 1.3F;

  std::vector<int> boxes;  ///< By label.
  /// On the finest level that is scanned, default_min_height() spans this many pixels.
  float resolution = 0;
  /// The height of the smallest objects, as a share of default_min_height().
  float min_height_factor = 1;
  int finest_level = 0;  ///< That the model may be asked for.
  SizeBand band;
  int subcategories = 1;
  int steps = 0;
  float native_height = 0;  ///< Of the smallest objects on the finest level that is scanned.
  int crop_level = 0;       ///< No crop is cut from a finer one.

  /// The scale of the finest level that is scanned.
  float finest_scale(const Picture& picture) const;
};

/// `subcategories` is 0 to choose. `effort` multiplies the steps. There must be a box of one of the labels.
TrainingPlan plan_training(const Dataset& dataset, const std::vector<std::string>& labels, int subcategories,
                           float effort, const Recipe& recipe);

/// Calls `visit(picture's index, object, label's index)` for each box that is to be learned.
template <typename Visit>
void for_each_wanted(const Dataset& dataset, const std::vector<std::string>& labels, const Visit& visit) {
  for (int i = 0; i < std::ssize(dataset.pictures); ++i) {
    if (dataset.pictures[i].use == Use::kBackground) continue;
    for (const Object& object : dataset.pictures[i].objects) {
      const auto label = std::ranges::find(labels, object.label);
      if (object.counts() && label != labels.end())
        visit(i, object, static_cast<int>(label - labels.begin()));
    }
  }
}

}  // namespace subcat::train
