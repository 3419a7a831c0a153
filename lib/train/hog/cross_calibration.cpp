#include "train/hog/cross_calibration.h"

#include <numeric>

#include "eval/calibration_fit.h"
#include "train/common/picture_pass.h"
#include "train/common/training_record.h"
#include "train/hog/mining.h"
#include "train/hog/sketching.h"

namespace subcat::train {
namespace {

// By how much a candidate passed each stage of the cascade, in units of the gate's score.
struct Margins {
  float gate = 0;
  float sketch = 0;
};

struct CascadeFindings : Findings {
  std::vector<Margins> margins;  // One for each candidate.
};

CascadeFindings find_candidates(const Mixture& mixture, const Picture& picture, const Pyramid& pyramid,
                                float min_height, const SketchedMixture& sketched) {
  std::vector<Placement> found = scan_picture(mixture, pyramid, min_height);
  keep_best(found, picture, mixture.label);
  CascadeFindings findings{{&picture}};
  for (const Placement& placement : found) {
    findings.candidates.push_back(
        {0, placement.subcategory, placement.score, predict_box(mixture, pyramid, placement)});
    const Subcategory& subcategory = mixture.subcategories[placement.subcategory];
    const float gate = subcategory.gate.response(root_features(subcategory, pyramid, placement.window),
                                                 placement.window.corner);
    findings.margins.push_back({gate - subcategory.gate_threshold, sketched.margin(pyramid, placement)});
  }
  return findings;
}

std::vector<Findings> passing(const std::vector<CascadeFindings>& findings,
                              Margins least = {-INFINITY, -INFINITY}) {
  std::vector<Findings> result;
  for (const CascadeFindings& picture : findings) {
    Findings& kept = result.emplace_back(Findings{picture.picture});
    for (size_t i = 0; i < picture.candidates.size(); ++i) {
      if (picture.margins[i].gate >= least.gate && picture.margins[i].sketch >= least.sketch)
        kept.candidates.push_back(picture.candidates[i]);
    }
  }
  return result;
}

// The least margins that cost next to no accuracy.
Margins choose_margins(const Mixture& mixture, const std::vector<CascadeFindings>& findings) {
  constexpr float kStep = 0.04F;
  constexpr float kLoosestSketchMargin = -0.25F;
  constexpr double kAffordableLoss = 0.002;  // Of the AP, for each stage.
  size_t objects = 0;
  for (const Findings& each : findings) objects += LabelBoxes(*each.picture, mixture.label).wanted().size();
  // A few objects cannot show that a tighter cascade is safe.
  const size_t steps = std::min<size_t>(objects / 30, 30);
  Margins least{0, kLoosestSketchMargin};
  double wanted = average_precision_of(mixture, passing(findings));
  for (float* margin : {&least.gate, &least.sketch}) {
    wanted *= 1 - kAffordableLoss;
    for (size_t step = 0; step < steps; ++step) {
      *margin += kStep;
      if (average_precision_of(mixture, passing(findings, least)) >= wanted) continue;
      *margin -= kStep;
      break;
    }
  }
  return least;
}

}  // namespace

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
    std::vector<CascadeFindings> found;
    found.reserve(mixtures.size());
    for (size_t i = 0; i < mixtures.size(); ++i) {
      found.push_back(find_candidates(mixtures[i].folds[fold], corpus.picture(picture),
                                      pyramids.of(mixtures[i].whole.extractor), corpus.min_height(picture),
                                      sketched[i][fold]));
    }
    return found;
  };
  std::vector<int> order(pictures);
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::vector<CascadeFindings>> findings(mixtures.size());
  pass_over(corpus, order, progress, look, [&](int /*picture*/, std::vector<CascadeFindings> found) {
    for (size_t i = 0; i < found.size(); ++i) findings[i].push_back(std::move(found[i]));
  });

  for (size_t i = 0; i < mixtures.size(); ++i) {
    Mixture& mixture = mixtures[i].whole;
    mixture.support_weight = kSupportWeight;
    fit_sigmoids(mixture, passing(findings[i]), per_subcategory);
    const Margins margins = choose_margins(mixture, findings[i]);
    mixture = SketchedMixture(mixture, statistics).tightened(margins.gate, margins.sketch);
    record_held_out(mixture, fit_confidence(mixture, passing(findings[i], margins)), corpus.folds_flatter());
    mixtures[i].folds.clear();
  }
}

}  // namespace subcat::train
