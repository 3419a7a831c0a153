#pragma once

#include "train/hog/mining.h"
#include "train/hog/positives.h"
#include "train/hog/sample_cache.h"

namespace subcat::train {

/// A mixture trained on every picture, and for each fold one that did not learn from that fold's pictures.
struct FoldedMixture {
  Mixture whole;
  std::vector<Mixture> folds;
};

/// Trains one label's templates at fixed sizes (equations 1 to 4). A negative counts against each subcategory
/// that it fools, which makes the joint problem fall apart into one for each template.
class LatentSvm {
 public:
  /// While `start` has roots only, they are their own gates. Otherwise its gates stay as they are.
  LatentSvm(const Corpus& corpus, const Positives& positives, FoldedMixture start, float cost,
            size_t cache_bytes);

  const Mixture& mixture() const { return current_.whole; }

  /// Gives each positive the window of its cluster's subcategory that overlaps it most.
  void assign_by_iou(const std::vector<int>& clusters);
  /// Equation 3: gives each positive the subcategory, position, scale and part placement that score best.
  void assign_latent();

  /// Random negatives also tell the gates what background looks like.
  void add_negatives(int picture, TemplateSamples samples, bool random);
  bool needs_solving() const;
  void solve();

  /// The result, with the folds solved from the cached samples.
  FoldedMixture finish();

 private:
  using Choose = std::function<std::vector<Placement>(const View&)>;
  void assign(const Choose& choose);
  void solve_folds();
  void install(Mixture& mixture, int index, const Weights& weights) const;
  float loose_gate_threshold(const Filter& gate, int index) const;

  const Corpus& corpus_;
  const Positives& positives_;
  FoldedMixture current_;
  float cost_;
  std::vector<SampleCache> caches_;
  std::vector<std::vector<std::vector<uint8_t>>> background_roots_;  // For each template.
};

}  // namespace subcat::train
