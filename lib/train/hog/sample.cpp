#include "train/hog/sample.h"

#include <numeric>

#include "kernels/byte_vectors.h"
#include "train/hog/clustering.h"

namespace subcat::train {
namespace {

template <typename S>
auto filters_of(S& subcategory) {
  std::vector<decltype(&subcategory.root)> filters = {&subcategory.root};
  if (!subcategory.fine.empty()) filters.push_back(&subcategory.fine);
  for (auto& part : subcategory.parts) filters.push_back(&part.filter);
  return filters;
}

// `mirror` holds the mirrored channels, or none to take the window as it is.
void append_window(Sample& sample, const Filter& filter, const FeatureMap& features, Cell corner,
                   std::span<const int> mirror) {
  const size_t length = static_cast<size_t>(filter.columns) * features.channels();
  for (int y = 0; y < filter.rows; ++y) {
    const uint8_t* row = features.at({corner.x, corner.y + y});
    sample.cells.insert(sample.cells.end(), row, row + length);
    if (!mirror.empty())
      mirror_cells(row, filter.columns, mirror, &sample.cells[sample.cells.size() - length]);
  }
}

}  // namespace

float Weights::score(const Sample& sample) const {
  return kernels::dot_bytes(cells, sample.cells) / kFeatureScale +
         std::inner_product(shifts.begin(), shifts.end(), sample.shifts.begin(), bias);
}

size_t sample_length(const Subcategory& layout) {
  size_t length = 0;
  for (const Filter* filter : filters_of(layout)) length += filter->weights.size();
  return length;
}

Sample extract_sample(const Mixture& mixture, const Pyramid& pyramid, const Placement& placement,
                      bool root_only) {
  const Subcategory& model = mixture.subcategories[placement.subcategory];
  const Window& window = placement.window;
  const bool mirror = is_mirror(placement.subcategory);
  std::span<const int> channels;
  if (mirror) channels = mixture.extractor->traits().mirrored_channels;
  Sample sample;
  sample.cells.reserve(root_only ? model.root.weights.size() : sample_length(model));
  append_window(sample, model.root, root_features(model, pyramid, window), window.corner, channels);
  if (!root_only && !model.fine.empty()) {
    append_window(sample, model.fine, fine_features(model, pyramid, window), window.fine_corner(), channels);
  }
  for (size_t i = 0; i < model.parts.size(); ++i) {
    const Part& part = model.parts[i];
    const auto [dx, dy] = placement.shifts.at(i);
    if (!root_only) {
      append_window(sample, part.filter, fine_features(model, pyramid, window),
                    window.fine_corner({part.anchor.x + dx, part.anchor.y + dy}), channels);
    }
    for (const int d : {mirror ? -dx : +dx, +dy}) {
      sample.shifts.insert(sample.shifts.end(), {static_cast<float>(-d * d), static_cast<float>(-d)});
    }
  }
  sample.squared_length = static_cast<float>(std::inner_product(sample.cells.begin(), sample.cells.end(),
                                                                sample.cells.begin(), 0U)) /
                          (kFeatureScale * kFeatureScale);
  constexpr int kBits = 16;
  for (const int field : {window.level, window.corner.y, window.corner.x}) {
    sample.key = sample.key << kBits | static_cast<uint16_t>(field);
  }
  sample.key = sample.key << 1 | (mirror ? 1 : 0);
  return sample;
}

void set_weights(Subcategory& subcategory, const Weights& weights) {
  std::span<const float> rest = weights.cells;
  for (Filter* filter : filters_of(subcategory)) {
    *filter = Filter::quantize(filter->columns, filter->rows, rest.first(filter->weights.size()));
    rest = rest.subspan(filter->weights.size());
  }
  for (size_t i = 0; i < subcategory.parts.size(); ++i) {
    subcategory.parts[i].cost_x = {weights.shifts[4 * i], weights.shifts[4 * i + 1]};
    subcategory.parts[i].cost_y = {weights.shifts[4 * i + 2], weights.shifts[4 * i + 3]};
  }
  subcategory.bias = weights.bias;
}

Weights weights_of(const Subcategory& subcategory) {
  Weights weights{.bias = subcategory.bias};
  for (const Filter* filter : filters_of(subcategory)) {
    const std::vector<float> real = filter->dequantize();
    weights.cells.insert(weights.cells.end(), real.begin(), real.end());
  }
  for (const Part& part : subcategory.parts) {
    weights.shifts.insert(weights.shifts.end(), {part.cost_x.quadratic, part.cost_x.linear,
                                                 part.cost_y.quadratic, part.cost_y.linear});
  }
  return weights;
}

}  // namespace subcat::train
