#include "detect/hog/scoring.h"

#include <algorithm>
#include <cmath>

#include "kernels/correlate.h"
#include "kernels/distance_transform.h"

namespace subcat {
namespace {

// No regression moves a box by more than this share of its size.
constexpr float kMaxCorrection = 0.5F;

}  // namespace

Placement place(const Mixture& mixture, int subcategory, const Pyramid& pyramid, const Window& window) {
  const Subcategory& model = mixture.subcategories[subcategory];
  Placement placement{.subcategory = subcategory, .window = window};
  placement.score = model.bias + model.root.response(root_features(model, pyramid, window), window.corner);
  if (model.fine.empty() && model.parts.empty()) return placement;

  const FeatureMap& fine = fine_features(model, pyramid, window);
  placement.score += model.fine.response(fine, window.fine_corner());
  static_assert(kernels::kShiftPitch == kernels::whole_groups(kernels::kShifts));
  std::array<int32_t, kernels::kShifts * kernels::kShiftPitch> responses;
  for (size_t i = 0; i < model.parts.size(); ++i) {
    const Part& part = model.parts[i];
    const Cell first = window.fine_corner({part.anchor.x - kMaxPartShift, part.anchor.y - kMaxPartShift});
    kernels::correlate(part.filter, fine, first, kernels::kShifts, kernels::kShifts, responses.data());
    const kernels::BestShift best =
        kernels::distance_transform(part, responses.data(), part.filter.unit(fine));
    placement.score += best.score;
    placement.shifts[i] = {static_cast<int8_t>(best.shift.x), static_cast<int8_t>(best.shift.y)};
  }
  return placement;
}

Box predict_box(const Mixture& mixture, const Pyramid& pyramid, const Placement& placement) {
  const Subcategory& model = mixture.subcategories[placement.subcategory];
  const FeatureMap& features = root_features(model, pyramid, placement.window);
  const auto correction = [&](const BoxRegressor& regressor) {
    float sum = regressor.bias + regressor.root.response(features, placement.window.corner);
    for (size_t i = 0; i < regressor.part_shifts.size(); ++i) {
      sum += regressor.part_shifts[i] * static_cast<float>(placement.shifts[i / 2][i % 2]);
    }
    return std::clamp(sum, -kMaxCorrection, kMaxCorrection);
  };
  const Box seen = object_box(model, pyramid, placement.window);
  const Box box = Box::around(seen.center_x() + correction(model.regressors[0]) * seen.width,
                              seen.center_y() + correction(model.regressors[1]) * seen.height,
                              seen.width * std::exp(correction(model.regressors[2])),
                              seen.height * std::exp(correction(model.regressors[3])));
  return clipped(box, pyramid.width(), pyramid.height());
}

}  // namespace subcat
