#include "detect/net/head.h"

#include <algorithm>
#include <cstring>

#include "detect/net/network.h"

namespace subcat::net {

// All templates are scored at once, as a layer whose byte is 0 where the score is surely below the floor.
Head::Head(const Model& model, const std::vector<int>& labels)
    : model_(model), size_(model.mixtures[labels.at(0)].subcategories[0].root.rows) {
  constexpr float kBytesPerLogit = 64;
  std::vector<int8_t> weights;
  for (const int label : labels) {
    const Mixture& mixture = model.mixtures[label];
    for (int k = 0; k < std::ssize(mixture.subcategories); ++k) {
      const Subcategory& subcategory = mixture.subcategories[k];
      templates_.push_back({label, k});
      weights.insert(weights.end(), subcategory.root.weights.begin(), subcategory.root.weights.end());
      gains_.push_back(kBytesPerLogit * subcategory.root.scale / Network::kFeatureScale);
      biases_.push_back(kBytesPerLogit * (subcategory.bias - mixture.score_floor) + 1);
    }
  }
  weights_ = {weights, static_cast<int>(templates_.size())};
  while (gains_.size() % kernels::kConvolutionBlock != 0) gains_.push_back(0);
  biases_.resize(gains_.size());
}

std::vector<Head::Hit> Head::find(const FeatureMap& features) const {
  const auto channels = static_cast<int>(gains_.size());
  std::vector<uint8_t> passed(static_cast<size_t>(features.columns()) * channels);
  kernels::ConvolutionRow row{.input_stride = features.stride(),
                              .step = features.channels(),
                              .window_rows = size_,
                              .window_bytes = size_ * features.channels(),
                              .channels = channels,
                              .weights = weights_.data(),
                              .gains = gains_.data(),
                              .biases = biases_.data(),
                              .columns = features.columns(),
                              .output = passed.data()};
  std::vector<std::vector<Hit>> by_template(templates_.size());
  for (int y = 0; y < features.rows(); ++y) {
    row.input = features.at({-(size_ / 2), y - size_ / 2});
    kernels::convolve(row);
    for (int first = 0; first < std::ssize(passed); first += sizeof(uint64_t)) {
      uint64_t eight = 0;
      std::memcpy(&eight, &passed[first], sizeof(eight));
      for (int i = first; eight != 0 && i < first + 8; ++i) {
        if (passed[i] == 0) continue;
        Hit hit = templates_[i % channels];
        const Mixture& mixture = model_.mixtures[hit.label];
        const Subcategory& subcategory = mixture.subcategories[hit.subcategory];
        hit.corner = {i / channels - size_ / 2, y - size_ / 2};
        hit.score = subcategory.bias + subcategory.root.response(features, hit.corner);
        if (hit.score > mixture.score_floor) by_template[i % channels].push_back(hit);
      }
    }
  }
  std::vector<Hit> hits;
  for (const std::vector<Hit>& some : by_template) hits.insert(hits.end(), some.begin(), some.end());
  return hits;
}

Box Head::box_of(const Hit& hit, const FeatureMap& features, float cell_pixels) const {
  constexpr float kLargestTerm = 4;
  const Subcategory& subcategory = model_.mixtures[hit.label].subcategories[hit.subcategory];
  const auto term = [&](size_t index) {
    const BoxRegressor& regressor = subcategory.regressors.at(index);
    return std::clamp(regressor.bias + regressor.root.response(features, hit.corner), -kLargestTerm,
                      kLargestTerm);
  };
  const Box anchor =
      Box::around(static_cast<float>(2 * hit.corner.x + size_) / 2 * cell_pixels,
                  static_cast<float>(2 * hit.corner.y + size_) / 2 * cell_pixels,
                  subcategory.object_columns * cell_pixels, subcategory.object_rows * cell_pixels);
  return Box::around(anchor.center_x() + term(0) * anchor.width, anchor.center_y() + term(1) * anchor.height,
                     anchor.width * std::exp(term(2)), anchor.height * std::exp(term(3)));
}

}  // namespace subcat::net
