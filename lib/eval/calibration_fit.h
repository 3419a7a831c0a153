#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "eval/label_boxes.h"
#include "subcat/dataset.h"
#include "subcat/model.h"
#include "subcat/precision_recall.h"

namespace subcat::train {

/// What a mixture found in a picture that it did not learn from.
struct Findings {
  const Picture* picture = nullptr;
  std::vector<Candidate> candidates;  ///< Best first.
};

/// Keeps the best of `found`, whose elements have a score: enough to describe the picture, while thousands of
/// pictures fit in memory.
template <typename Scored>
void keep_best(std::vector<Scored>& found, const Picture& picture, const std::string& label) {
  constexpr size_t kPerPicture = 300;
  constexpr size_t kPerObject = 60;
  std::ranges::stable_sort(found, std::greater(), &Scored::score);
  found.resize(std::min(found.size(), kPerPicture + kPerObject * LabelBoxes(picture, label).wanted().size()));
}

/// In percent, after NMS. Needs fitted sigmoids.
double average_precision_of(const Mixture& mixture, const std::vector<Findings>& findings);

/// Equations 5 to 7. Mirror images share a sigmoid, and each is drawn toward one that all share.
/// Without `per_subcategory`, all get the shared one.
void fit_sigmoids(Mixture& mixture, const std::vector<Findings>& findings, bool per_subcategory);

/// The map from evidence to confidence that suits all the mixtures at once, whose bend it sets. `findings`
/// has an entry for each.
Sigmoid fit_pooled_confidence(std::span<Mixture> mixtures, std::span<const std::vector<Findings>> findings);

/// Fits the map from evidence to confidence, and sets the threshold where precision and recall balance best.
/// With `pooled`, a label with few objects stays near that map and a usual threshold.
HeldOutResult fit_confidence(Mixture& mixture, const std::vector<Findings>& findings,
                             const std::optional<Sigmoid>& pooled = {});

}  // namespace subcat::train
