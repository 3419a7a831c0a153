#pragma once

#include <vector>

#include "detect/hog/scoring.h"

namespace subcat::train {

/// The features of one placed window, as its template sees them: those of a mirror subcategory are mirrored.
struct Sample {
  std::vector<uint8_t> cells;  ///< The root's, then the fine template's or each part's.
  std::vector<float> shifts;   ///< -d² and -d for x and then y, of each part.
  float squared_length = 0;    ///< Of the cells, in real feature units.
  int picture = 0;
  int64_t key = 0;  ///< Equal for the same window of the same picture.
  bool positive = false;
  float cost = 0;  ///< Its C.
  float dual = 0;  ///< Its dual variable from the last solution, to start the next from.
};

/// A template's parameters in the order of a sample's features.
struct Weights {
  std::vector<float> cells;
  std::vector<float> shifts;
  float bias = 0;

  float score(const Sample& sample) const;
};

/// The length of a sample's `cells`.
size_t sample_length(const Subcategory& layout);

/// With `root_only`, leaves the fine template and the parts out of `cells`.
Sample extract_sample(const Mixture& mixture, const Pyramid& pyramid, const Placement& placement,
                      bool root_only = false);

/// Fills the filters, costs and bias of `subcategory`, whose sizes and anchors stay.
void set_weights(Subcategory& subcategory, const Weights& weights);
Weights weights_of(const Subcategory& subcategory);

}  // namespace subcat::train
