#include "subcat/model.h"

#include <fmt/format.h>

#include <algorithm>

#include "subcat/error.h"

namespace subcat {

Subcategory Subcategory::mirrored(const FeatureTraits& features) const {
  Subcategory result = *this;
  result.sketch = {};
  result.gate = gate.mirrored(features);
  result.root = root.mirrored(features);
  result.prototype = prototype.mirrored(features);
  result.fine = fine.mirrored(features);
  for (Part& part : result.parts) {
    part.filter = part.filter.mirrored(features);
    part.anchor.x = 2 * root.columns - part.filter.columns - part.anchor.x;
    part.cost_x.linear = -part.cost_x.linear;
  }
  for (BoxRegressor& regressor : result.regressors) {
    regressor.root = regressor.root.mirrored(features);
    for (size_t dx = 0; dx < regressor.part_shifts.size(); dx += 2) regressor.part_shifts[dx] *= -1;
  }
  BoxRegressor& sideways = result.regressors[0];
  for (int8_t& weight : sideways.root.weights) weight = static_cast<int8_t>(-weight);
  for (float& weight : sideways.part_shifts) weight = -weight;
  sideways.bias = -sideways.bias;
  return result;
}

std::vector<std::string> Model::labels() const {
  std::vector<std::string> names;
  names.reserve(mixtures.size());
  for (const Mixture& mixture : mixtures) names.push_back(mixture.label);
  return names;
}

bool Model::needs_color() const {
  return std::ranges::any_of(mixtures,
                             [](const Mixture& mixture) { return mixture.backend->needs_color(mixture); });
}

int Model::index_of(const std::string& label) const {
  for (int i = 0; i < std::ssize(mixtures); ++i) {
    if (mixtures[i].label == label) return i;
  }
  throw Error(fmt::format("the model has no label \"{}\"; it has: {}", label, fmt::join(labels(), ", ")));
}

}  // namespace subcat
