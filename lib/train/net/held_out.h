// Measuring a tuned model on pictures, through the same bytes that detection uses.
#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "eval/progress.h"
#include "subcat/dataset.h"
#include "subcat/model.h"

namespace subcat::train {

struct HeldOut {
  std::vector<bool> pictures;
  bool flattering = false;  ///< There were none but those that are like the others, or `known`.
};

/// Which pictures to keep back: a share of each label's, rare labels too, but never all of them. Like
/// pictures go together, and those that the starting model has learned, which `known` marks, stay.
HeldOut choose_held_out(const Dataset& dataset, const std::vector<std::string>& labels, int seed,
                        const std::vector<bool>& known);

/// Those that `validation` has too.
HeldOut hold_out_copies(const Dataset& dataset, const Dataset& validation);

/// Fits each mixture's sigmoids, confidence, floor and threshold on `unseen`, and records its figures there.
void calibrate_on(const Dataset& unseen, bool per_subcategory, Model& model, Progress& progress,
                  bool flattering = false);

/// Counts the boxes that each subcategory finds best, and takes the mean of their windows as its prototype.
void describe_subcategories(const Dataset& dataset, Model& model, Progress& progress);

/// Records how often the model fires in the pictures of `unseen` that have no objects, if there are enough.
void measure_false_alarms(const Dataset& unseen, Model& model);

/// The same in tiles of synthesised background.
void measure_false_alarms(std::span<const cv::Mat> backgrounds, Model& model);

}  // namespace subcat::train
