#include "train/detect/cross_calibration.h"

#include <numeric>

#include "train/detect/picture_pass.h"
#include "train/detect/training_record.h"

namespace subcat::train {

void calibrate_by_folds(std::span<FoldedMixture> mixtures, const Corpus& corpus, int pictures,
                        bool per_subcategory, Progress& progress) {
  constexpr float kSupportWeight = 0.5F;
  const CellStatistics statistics = measure_cells(corpus);
  std::vector<std::vector<SketchedMixture>> sketched(mixtures.size());
  for (size_t i = 0; i < mixtures.size(); ++i) {
    for (const Mixture& fold : mixtures[i].folds) sketched[i].emplace_back(fold, statistics);
  }
  const auto look = [&](int picture, PyramidSet& pyramids) {
    const int fold = corpus.fold(picture);
    std::vector<Findings> found;
    found.reserve(mixtures.size());
    for (size_t i = 0; i < mixtures.size(); ++i) {
      found.push_back(find_candidates(mixtures[i].folds[fold], corpus.picture(picture),
                                      pyramids.of(mixtures[i].whole.extractor), corpus.min_height(picture),
                                      &sketched[i][fold]));
    }
    return found;
  };
  std::vector<int> order(pictures);
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::vector<Findings>> findings(mixtures.size());
  pass_over(corpus, order, progress, look, [&](int /*picture*/, std::vector<Findings> found) {
    for (size_t i = 0; i < found.size(); ++i) findings[i].push_back(std::move(found[i]));
  });

  for (size_t i = 0; i < mixtures.size(); ++i) {
    Mixture& mixture = mixtures[i].whole;
    mixture.support_weight = kSupportWeight;
    fit_sigmoids(mixture, findings[i], per_subcategory);
    const Findings::Margins margins = choose_margins(mixture, findings[i]);
    mixture = SketchedMixture(mixture, statistics).tightened(margins.gate, margins.sketch);
    record_held_out(mixture, fit_confidence(mixture, findings[i]), corpus.folds_flatter());
    mixtures[i].folds.clear();
  }
}

}  // namespace subcat::train
