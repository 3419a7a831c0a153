#pragma once

#include "eval/label_boxes.h"
#include "train/common/random.h"
#include "train/hog/sample.h"

namespace subcat::train {

/// The score above which a negative is worth caching: a little short of the margin.
inline constexpr float kHardScore = -1.03F;

/// Samples for each template.
using TemplateSamples = std::vector<std::vector<Sample>>;

/// Everything that `mixture` finds in a picture, as the detector would.
std::vector<Placement> scan_picture(const Mixture& mixture, const Pyramid& pyramid, float min_height);

/// Each template's highest-scoring negatives, at most `limit` of them.
TemplateSamples mine_hard_negatives(const Mixture& mixture, const Pyramid& pyramid, const LabelBoxes& truth,
                                    float min_height, int limit);

/// Up to `count` negatives for each template, from anywhere in the picture.
TemplateSamples draw_random_negatives(const Mixture& mixture, const Pyramid& pyramid, const LabelBoxes& truth,
                                      float min_height, int count, Random& random);

}  // namespace subcat::train
