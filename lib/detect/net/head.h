#pragma once

#include "kernels/convolve.h"
#include "subcat/model.h"

namespace subcat::net {

/// The templates of some labels, as the last layer of their network. It borrows the model.
class Head {
 public:
  struct Hit {
    int label = 0;
    int subcategory = 0;
    Cell corner;  ///< Of the template's window.
    float score = 0;
  };

  Head(const Model& model, const std::vector<int>& labels);

  /// Each window that scores above its label's floor, by label, subcategory, row and column.
  std::vector<Hit> find(const FeatureMap& features) const;

  /// The box that a hit predicts, unclipped, on a map whose cells are this many pixels of the frame apart.
  Box box_of(const Hit& hit, const FeatureMap& features, float cell_pixels) const;

 private:
  const Model& model_;
  std::vector<Hit> templates_;
  int size_ = 0;  // Of each, in cells a side.
  kernels::PackedWeights weights_;
  std::vector<float> gains_, biases_;
};

}  // namespace subcat::net
