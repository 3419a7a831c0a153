#pragma once

#include <optional>

#include "train/progress.h"
#include "train/scene/methods.h"

namespace subcat::train {

enum class SceneFeatureKind { kNet, kGistAndHog, kGist };

/// What is left open is chosen by validation.
struct SceneTrainingOptions {
  SceneFeatureKind features = SceneFeatureKind::kNet;
  int gist_blocks = 4;
  std::optional<SceneMethod> method;
  int subcategories = 0;
  bool from_fine_labels = false;
  float cost = 0;
  int seed = 0;
  std::string base = "base";  ///< The path or name of the model whose network is used.
  std::string region;         ///< As SceneModel::region.
};

/// A recipe, and how it did on pictures that it was not trained on. Figures are in percent.
struct Trial {
  SceneRecipe recipe;
  float sharpness = 1;
  float threshold = 0;
  double mean_average_precision = 0;
  double mean_accuracy = 0;
  int pictures = 0;  ///< Held out; a clip counts as one.
};

/// Hears how long a trial took, in fits of one template a label.
using TrialCallback = std::function<void(int effort)>;

/// The effort that a whole search usually takes, for estimating time.
int usual_effort(int pictures_per_label);

/// The trials made, best first. Subcategories win only if they beat one template.
std::vector<Trial> search_recipes(const Examples& examples, const SceneTrainingOptions& options,
                                  const TrialCallback& after_trial);

}  // namespace subcat::train
