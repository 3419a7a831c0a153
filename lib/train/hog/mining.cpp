#include "train/hog/mining.h"

#include "detect/hog/cascade.h"
#include "train/hog/clustering.h"

namespace subcat::train {
namespace {

bool is_negative(const Subcategory& subcategory, const Window& window, const Pyramid& pyramid,
                 const LabelBoxes& truth) {
  return truth.is_negative(
      clipped(object_box(subcategory, pyramid, window), pyramid.width(), pyramid.height()));
}

int size_of(const Mixture& mixture) { return static_cast<int>(mixture.subcategories.size()); }

}  // namespace

std::vector<Placement> scan_picture(const Mixture& mixture, const Pyramid& pyramid, float min_height) {
  std::vector<Placement> found;
  ScanScratch scratch;
  const ScanPlan plan(mixture, pyramid, min_height * mixture.min_height_factor, 0);
  for (int level = plan.levels().first; level <= plan.levels().last; ++level)
    plan.scan(level, kEverywhere, scratch, found);
  return found;
}

TemplateSamples mine_hard_negatives(const Mixture& mixture, const Pyramid& pyramid, const LabelBoxes& truth,
                                    float min_height, int limit) {
  std::vector<Placement> found = scan_picture(mixture, pyramid, min_height);
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return a.score > b.score; });
  TemplateSamples samples(template_count(size_of(mixture)));
  for (const Placement& placement : found) {
    std::vector<Sample>& taken = samples[template_of(placement.subcategory)];
    if (std::ssize(taken) < limit &&
        is_negative(mixture.subcategories[placement.subcategory], placement.window, pyramid, truth)) {
      taken.push_back(extract_sample(mixture, pyramid, placement));
    }
  }
  return samples;
}

TemplateSamples draw_random_negatives(const Mixture& mixture, const Pyramid& pyramid, const LabelBoxes& truth,
                                      float min_height, int count, Random& random) {
  TemplateSamples samples(template_count(size_of(mixture)));
  for (int k = 0; k < size_of(mixture); k += 2) {
    const Subcategory& subcategory = mixture.subcategories[k];
    const Range levels = levels_to_scan(subcategory, pyramid, min_height * mixture.min_height_factor, 0);
    if (levels.size() <= 0) continue;
    std::vector<Sample>& taken = samples[template_of(k)];
    // Finer levels have more windows, in this proportion.
    std::geometric_distribution<int> levels_up(1 - std::exp2(-2.0 / kLevelsPerOctave));
    for (int attempt = 0; attempt < 4 * count && std::ssize(taken) < count; ++attempt) {
      const int level = std::min(levels.first + levels_up(random), levels.last);
      const CellArea corners = corners_to_scan(subcategory, pyramid, level);
      if (corners.empty()) continue;
      const Window window{
          level,
          {random.between(corners.x.first, corners.x.last), random.between(corners.y.first, corners.y.last)}};
      if (is_negative(subcategory, window, pyramid, truth)) {
        taken.push_back(extract_sample(mixture, pyramid, place(mixture, k, pyramid, window)));
      }
    }
  }
  return samples;
}

}  // namespace subcat::train
