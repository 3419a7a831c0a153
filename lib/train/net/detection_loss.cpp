#include "train/net/detection_loss.h"

#include "detect/net/layer_shape.h"
#include "train/net/loss_terms.h"

namespace subcat::train {
namespace {

constexpr float kUnsureFactor = 1.5F;  // How far beyond the band an object is neither wanted nor background.
constexpr float kContrastWeight = 0.4F;

// What one cell is to one label.
struct Role {
  const Target* target = nullptr;  // If it is a positive.
  float distance = 0;
  bool ignored = false;
};

void assign_roles(const CropTruth& truth, float x, float y, std::vector<Role>& roles) {
  std::fill(roles.begin(), roles.end(), Role{.ignored = !truth.has_background});
  for (const Target& target : truth.targets) {
    const float distance = distance_of(target.box, x, y);
    Role& role = roles[target.label];
    role.ignored |= distance < (target.kind == Target::Kind::kAvoided ? 2.2F : 1.3F);
    if (target.kind == Target::Kind::kWanted && distance <= 1 && (!role.target || distance < role.distance))
      role = {&target, distance, true};
  }
}

// The latent assignment. The other subcategories are left free to fire too, so they learn the box a little.
float positive_loss(const DetectionLoss& settings, const Target& target, float x, float y, float weight,
                    const float* outputs, float* gradient) {
  constexpr float kLeastGoal = 0.2F;
  const float box_weight = weight * settings.box_weight;
  const float unit = std::max(size_of(target.box), 1.F);
  int chosen = target.cluster;
  float best = -1e9F;
  float loss = 0;
  for (int k = 0; k < settings.subcategories; ++k) {
    const BoxFit fit(outputs + k * kTemplateOutputs, x, y, target.box);
    loss += fit.loss(box_weight / 4 / static_cast<float>(settings.subcategories), unit,
                     gradient + k * kTemplateOutputs);
    const float merit = outputs[k * kTemplateOutputs] + 4 * fit.iou();
    if (settings.latent && merit > best) chosen = k;
    best = std::max(best, merit);
  }
  const int first = chosen * kTemplateOutputs;
  const BoxFit fit(outputs + first, x, y, target.box);
  return loss + fit.loss(box_weight, unit, gradient + first) +
         score_loss(outputs[first], std::max(fit.iou(), kLeastGoal), weight, gradient[first]);
}

// A softmax among the labels, which separates like ones much sooner than their own losses do.
float contrast_loss(const DetectionLoss& settings, int label, float weight, const float* outputs,
                    float* gradient) {
  const int count = settings.labels * settings.subcategories;
  const auto odds_of = [&](int i) {
    return std::exp(std::clamp(outputs[i * kTemplateOutputs], -30.F, 30.F));
  };
  float all = 0;
  float own = 0;
  for (int i = 0; i < count; ++i) {
    all += odds_of(i);
    if (i / settings.subcategories == label) own += odds_of(i);
  }
  for (int i = 0; i < count; ++i)
    gradient[i * kTemplateOutputs] +=
        weight * odds_of(i) * (1 / all - (i / settings.subcategories == label ? 1 / own : 0));
  return weight * std::log(all / own);
}

}  // namespace

void add_target(CropTruth& truth, const Object& object, int label, int cluster, const CropView& view,
                SizeBand band) {
  const Box whole = view(object.box);
  const Box seen = clipped(whole, view.side, view.side);
  const float size = size_of(whole);
  if (seen.area() <= 0) return;
  if (!object.crowd && (size * kUnsureFactor < band.least || size > kUnsureFactor * band.most)) return;
  const bool wanted = object.counts() && size >= band.least && size <= band.most &&
                      seen.area() >= kLeastVisible * whole.area();
  const Target::Kind kind = wanted         ? Target::Kind::kWanted
                            : object.crowd ? Target::Kind::kAvoided
                                           : Target::Kind::kUnsure;
  constexpr float kCell = net::kCellSize;
  truth.targets.push_back(
      {label, kind, {seen.x / kCell, seen.y / kCell, seen.width / kCell, seen.height / kCell}, cluster});
}

float DetectionLoss::operator()(const CropTruth& truth, std::span<float> cells) const {
  const size_t pitch = cells.size() / truth.cells / truth.cells;
  const int label_outputs = subcategories * kTemplateOutputs;
  std::vector<Role> roles(labels);
  std::vector<float> values(outputs());
  float loss = 0;
  for (int cell = 0; cell < truth.cells * truth.cells; ++cell) {
    const int row = cell / truth.cells;
    const float x = static_cast<float>(cell % truth.cells) + 0.5F;
    const float y = static_cast<float>(row) + 0.5F;
    float* gradient = &cells[cell * pitch];
    std::copy_n(gradient, values.size(), values.begin());
    std::fill_n(gradient, values.size(), 0.F);
    if (cell % truth.cells >= net::padded_cells(truth.pixels.width, net::kCellSize) ||
        row >= net::padded_cells(truth.pixels.height, net::kCellSize))
      continue;
    assign_roles(truth, x, y, roles);
    const auto claims =
        std::count_if(roles.begin(), roles.end(), [](const Role& role) { return role.ignored; });
    for (int label = 0; label < labels; ++label) {
      const int first = label * label_outputs;
      if (const Target* target = roles[label].target) {
        const float weight =
            kUsualCells / std::max(size_of(target->box), 2.2F);  // A small object has few cells.
        loss += positive_loss(*this, *target, x, y, weight, &values[first], gradient + first);
        if (labels > 1 && (claims == 1 || !truth.has_background))
          loss += contrast_loss(*this, label, kContrastWeight * weight, values.data(), gradient);
      } else if (!roles[label].ignored) {
        for (int i = first; i < first + label_outputs; i += kTemplateOutputs)
          loss += score_loss(values[i], 0, truth.background_weight, gradient[i]);
      }
    }
  }
  return loss;
}

}  // namespace subcat::train
