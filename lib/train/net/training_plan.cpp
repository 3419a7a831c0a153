#include "train/net/training_plan.h"

#include <set>

#include "detect/net/layer_shape.h"
#include "subcat/detector.h"
#include "train/common/statistics.h"

namespace subcat::train {
namespace {

constexpr int kUsualFinestLevel = -5;
constexpr int kFinestLevel = -10;
constexpr SizeBand kUsualBand{48, 150};
constexpr int kBoxesPerSubcategory = 250;
constexpr int kMostChosenSubcategories = 3;

// A minute for 160 pictures, and half a minute on AVX2 for eight.
float steps_for(size_t pictures) { return 250 + 110 * std::sqrt(static_cast<float>(pictures)); }

}  // namespace

float TrainingPlan::finest_scale(const Picture& picture) const {
  return std::min(resolution / default_min_height(picture.height),
                  static_cast<float>(level_scale(crop_level)));
}

TrainingPlan plan_training(const Dataset& dataset, const std::vector<std::string>& labels, int subcategories,
                           float effort, const Recipe& recipe) {
  // Sizes on the finest level, in pixels. Small objects get the first if that is cheap, and the second at any
  // price.
  constexpr float kComfortableSize = 70;
  constexpr float kLeastSize = 20;
  constexpr float kCheapResolution = 46;  // About a 640x480 frame as it is.

  std::vector<float> sizes, heights, default_heights;  // The first two as shares of the last.
  std::set<int> pictures;
  TrainingPlan plan{.boxes = std::vector<int>(labels.size())};
  for_each_wanted(dataset, labels, [&](int picture, const Object& object, int label) {
    ++plan.boxes[label];
    const float unit = default_heights.emplace_back(default_min_height(dataset.pictures[picture].height));
    sizes.push_back(size_of(object.box) / unit);
    heights.push_back(object.box.height / unit);
    pictures.insert(picture);
  });
  const float smallest = quantile(sizes, 0.05);
  const float usual_height = quantile(default_heights, 0.5);

  plan.resolution =
      std::max(std::min(kComfortableSize / quantile(sizes, 0.1), kCheapResolution), kLeastSize / smallest);
  plan.resolution = std::min(plan.resolution, usual_height * static_cast<float>(level_scale(kFinestLevel)));
  plan.finest_level =
      std::clamp(static_cast<int>(std::floor(kLevelsPerOctave * std::log2(usual_height / plan.resolution))),
                 kFinestLevel, kUsualFinestLevel);
  plan.min_height_factor =
      std::clamp(quantile(heights, 0.05) * plan.resolution, 8.F, 256.F) / plan.resolution;
  plan.band = {std::min(0.65F * smallest * plan.resolution, kUsualBand.least), kUsualBand.most};
  plan.subcategories = subcategories > 0 ? subcategories
                                         : std::min(1 + quantile(plan.boxes, 0.5) / kBoxesPerSubcategory,
                                                    kMostChosenSubcategories);
  plan.steps = std::max(static_cast<int>(effort * (recipe.steps > 0 ? static_cast<float>(recipe.steps)
                                                                    : steps_for(pictures.size()))),
                        20);
  plan.native_height = plan.resolution * plan.min_height_factor;
  plan.crop_level = plan.finest_level;
  if (recipe.largest_size > 0) plan.band.most = recipe.largest_size;
  if (recipe.sizes.least_size == 0) return plan;
  plan.resolution = recipe.sizes.resolution;
  plan.finest_level = kUsualFinestLevel;
  plan.crop_level = recipe.sizes.crop_level;
  plan.band.least = recipe.sizes.least_size;
  plan.native_height = recipe.sizes.native_height;
  plan.min_height_factor = recipe.sizes.min_height_factor;
  return plan;
}

}  // namespace subcat::train
