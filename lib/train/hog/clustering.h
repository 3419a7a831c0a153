#pragma once

#include <vector>

#include "subcat/train.h"
#include "train/hog/positives.h"

namespace subcat::train {

/// Subcategories 2t and 2t + 1 are mirror images and share template t. With an odd count, the last template
/// stands alone and takes both sides.
constexpr int template_count(int subcategories) { return (subcategories + 1) / 2; }
constexpr int template_of(int subcategory) { return subcategory / 2; }
constexpr bool is_mirror(int subcategory) { return subcategory % 2 == 1; }
/// The subcategory of the same object in a mirrored picture.
constexpr int mirror_of(int subcategory, int subcategories) {
  return std::min(subcategory ^ 1, subcategories - 1);
}

/// The first subcategory of each positive. No template is left empty; there must be enough positives for
/// that.
std::vector<int> cluster(const Corpus& corpus, const std::vector<Positive>& positives, int subcategories,
                         Initialization method, int seed);

}  // namespace subcat::train
