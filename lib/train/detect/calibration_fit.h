#pragma once

#include <optional>

#include "detect/scoring.h"
#include "train/data/dataset.h"
#include "train/detect/sketching.h"
#include "train/precision_recall.h"

namespace subcat::train {

/// Roots that find many sizes learn a logit. The others learn an SVM's margin.
inline bool scores_are_logits(const Mixture& mixture) {
  return mixture.extractor->traits().largest_object > 0;
}

/// What a mixture found in a picture that it did not learn from.
struct Findings {
  /// By how much a candidate passed a stage of the cascade, in units of the gate's score.
  struct Margins {
    float gate = 0;
    float sketch = 0;
  };

  const Picture* picture = nullptr;
  std::vector<Candidate> candidates;
  std::vector<Margins> margins;  ///< One for each candidate.
};

/// With `sketched`, a copy of the mixture that has sketches, their margins are measured too.
Findings find_candidates(const Mixture& mixture, const Picture& picture, const Pyramid& pyramid,
                         float min_height, const SketchedMixture* sketched = nullptr);

/// The least margins that cost next to no accuracy. Drops the findings that fail them. Needs fitted sigmoids.
Findings::Margins choose_margins(const Mixture& mixture, std::vector<Findings>& findings);

/// Equations 5 to 7. Mirror images share a sigmoid, and each is drawn toward one that all share.
/// Without `per_subcategory`, all get the shared one.
void fit_sigmoids(Mixture& mixture, const std::vector<Findings>& findings, bool per_subcategory);

struct HeldOutResult {
  double average_precision = 0;  ///< In percent.
  CurvePoint operating_point;
};

/// The map from evidence to confidence that suits all the mixtures at once, whose bend it sets. `findings`
/// has an entry for each.
Sigmoid fit_pooled_confidence(std::span<Mixture> mixtures, std::span<const std::vector<Findings>> findings);

/// Fits the map from evidence to confidence, and sets the threshold where precision and recall balance best.
/// With `pooled`, a label with few objects stays near that map and a usual threshold.
HeldOutResult fit_confidence(Mixture& mixture, const std::vector<Findings>& findings,
                             const std::optional<Sigmoid>& pooled = {});

}  // namespace subcat::train
