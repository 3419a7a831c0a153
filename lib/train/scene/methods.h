#pragma once

#include "train/scene/templates.h"

namespace subcat::train {

enum class SceneMethod {
  kSoftmax,     ///< Joint and latent: a label's probability is the sum over its subcategories.
  kSvm,         ///< The paper's: one against all, the label's other pictures ignored, then sigmoids.
  kStructural,  ///< A joint multi-class SVM with latent subcategories.
};

struct SceneRecipe {
  SceneMethod method = SceneMethod::kSoftmax;
  int subcategories = 1;          ///< Fewer for a label with too few pictures.
  bool from_fine_labels = false;  ///< One subcategory for each fine label, in place of k-means.
  Costs costs;
  int seed = 0;
};

Templates fit_templates(const Examples& examples, const SceneRecipe& recipe);

/// The structural SVM's loss, for points whose right subcategories are fixed in `truth`: the hinge on the
/// best subcategory of any wrong label.
Loss structural_loss(const Examples& examples, const std::vector<int>& first, std::vector<int> truth);

}  // namespace subcat::train
