#pragma once

#include "train/scene/templates.h"

namespace subcat::train {

Templates fit_templates(const Examples& examples, const SceneRecipe& recipe);

/// The structural SVM's loss, for points whose right subcategories are fixed in `truth`: the hinge on the
/// best subcategory of any wrong label.
Loss structural_loss(const Examples& examples, const std::vector<int>& first, std::vector<int> truth);

}  // namespace subcat::train
