#include "train/detect/calibration_fit.h"

#include <tbb/parallel_for.h>

#include "detect/merging.h"
#include "subcat/calibration.h"
#include "train/detect/mining.h"
#include "train/sigmoid_fit.h"

namespace subcat::train {
namespace {

// Enough to describe a picture, while thousands of pictures fit in memory.
constexpr size_t kCandidatesPerPicture = 300;
constexpr size_t kCandidatesPerObject = 60;

// Subcategories come in pairs only where a template can be mirrored.
size_t sigmoid_sharers(const Mixture& mixture) {
  return mixture.extractor->traits().mirrored_channels.empty() ? 1 : 2;
}

// Neighbouring windows repeat each other, so only each subcategory's local best ones are evidence.
void add_points(const Mixture& mixture, const Findings& findings,
                std::vector<std::vector<ScoredTarget>>& points) {
  const LabelBoxes truth(*findings.picture, mixture.label);
  std::vector<std::vector<Box>> kept(mixture.subcategories.size());
  for (const Candidate& candidate : findings.candidates) {
    std::vector<Box>& better = kept[candidate.subcategory];
    if (std::any_of(better.begin(), better.end(),
                    [&](const Box& box) { return overlap(box, candidate.box) > 0.3F; })) {
      continue;
    }
    better.push_back(candidate.box);
    if (truth.can_judge(candidate.box)) {
      points[candidate.subcategory / sigmoid_sharers(mixture)].push_back(
          {candidate.score, truth.best_overlap(candidate.box)});
    }
  }
}

struct Merged {
  std::vector<Outcome> outcomes;  // With evidence in place of confidence.
  int objects = 0;

  double average_precision() const { return train::average_precision(precision_recall(outcomes, objects)); }
};

Merged merge_and_judge(const Mixture& mixture, const std::vector<Findings>& findings) {
  std::vector<Merged> each(findings.size());
  tbb::parallel_for(size_t{0}, findings.size(), [&](size_t i) {
    const auto groups =
        merge_candidates(mixture, findings[i].candidates, static_cast<float>(MergeOptions().iou_threshold));
    std::vector<Box> boxes;
    boxes.reserve(groups.size());
    for (const Group& group : groups) boxes.push_back(group.box);
    const LabelBoxes truth(*findings[i].picture, mixture.label);
    const std::vector<Judgement> judgements = truth.judge(boxes);
    each[i].objects = static_cast<int>(truth.wanted().size());
    for (size_t j = 0; j < groups.size(); ++j) {
      if (judgements[j].verdict == Verdict::kIgnored) continue;
      each[i].outcomes.push_back({groups[j].evidence, judgements[j].verdict == Verdict::kRight});
    }
  });
  Merged all;
  for (const Merged& one : each) {
    all.outcomes.insert(all.outcomes.end(), one.outcomes.begin(), one.outcomes.end());
    all.objects += one.objects;
  }
  return all;
}

// The many hopeless boxes are left out, as they would shape the curve where it matters least.
void add_confidence_points(const Mixture& mixture, Merged merged, std::vector<ScoredTarget>& points) {
  constexpr size_t kOutcomesPerObject = 8;
  std::stable_sort(merged.outcomes.begin(), merged.outcomes.end(),
                   [](const Outcome& a, const Outcome& b) { return a.confidence > b.confidence; });
  merged.outcomes.resize(std::min(merged.outcomes.size(), kOutcomesPerObject * (merged.objects + 10)));
  for (const Outcome& outcome : merged.outcomes)
    points.push_back({mixture.strength_of(outcome.confidence), outcome.right ? 1.F : 0.F});
}

std::vector<Findings> passing(const std::vector<Findings>& findings, Findings::Margins least) {
  std::vector<Findings> result;
  for (const Findings& picture : findings) {
    Findings& kept = result.emplace_back(Findings{picture.picture});
    for (size_t i = 0; i < picture.candidates.size(); ++i) {
      if (picture.margins[i].gate < least.gate || picture.margins[i].sketch < least.sketch) continue;
      kept.candidates.push_back(picture.candidates[i]);
      kept.margins.push_back(picture.margins[i]);
    }
  }
  return result;
}

}  // namespace

Findings find_candidates(const Mixture& mixture, const Picture& picture, const Pyramid& pyramid,
                         float min_height, const SketchedMixture* sketched) {
  std::vector<Placement> found = scan_picture(mixture, pyramid, min_height);
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return a.score > b.score; });
  const size_t objects = LabelBoxes(picture, mixture.label).wanted().size();
  found.resize(std::min(found.size(), kCandidatesPerPicture + kCandidatesPerObject * objects));
  Findings findings{&picture};
  for (const Placement& placement : found) {
    findings.candidates.push_back(
        {0, placement.subcategory, placement.score, predict_box(mixture, pyramid, placement)});
    const Subcategory& subcategory = mixture.subcategories[placement.subcategory];
    const float gate = subcategory.gate.response(root_features(subcategory, pyramid, placement.window),
                                                 placement.window.corner);
    findings.margins.push_back(
        {gate - subcategory.gate_threshold, sketched ? sketched->margin(pyramid, placement) : 0});
  }
  return findings;
}

Findings::Margins choose_margins(const Mixture& mixture, std::vector<Findings>& findings) {
  constexpr float kStep = 0.04F;
  constexpr float kLoosestSketchMargin = -0.25F;
  constexpr double kAffordableLoss = 0.002;  // Of the AP, for each stage.
  const Merged loose = merge_and_judge(mixture, findings);
  // A few objects cannot show that a tighter cascade is safe.
  const int steps = std::min(loose.objects / 30, 30);
  Findings::Margins least{0, kLoosestSketchMargin};
  double wanted = loose.average_precision();
  for (float* margin : {&least.gate, &least.sketch}) {
    wanted *= 1 - kAffordableLoss;
    for (int step = 0; step < steps; ++step) {
      *margin += kStep;
      const double ap = merge_and_judge(mixture, passing(findings, least)).average_precision();
      if (ap >= wanted) continue;
      *margin -= kStep;
      break;
    }
  }
  findings = passing(findings, least);
  return least;
}

void fit_sigmoids(Mixture& mixture, const std::vector<Findings>& findings, bool per_subcategory) {
  const Sigmoid usual{scores_are_logits(mixture) ? -1.F : -3.F, 0};
  constexpr double kShrinkage = 10;
  const size_t sharers = sigmoid_sharers(mixture);
  std::vector<std::vector<ScoredTarget>> points((mixture.subcategories.size() + sharers - 1) / sharers);
  for (const Findings& picture : findings) add_points(mixture, picture, points);
  std::vector<ScoredTarget> all;
  for (const auto& some : points) all.insert(all.end(), some.begin(), some.end());
  const Sigmoid shared = fit_sigmoid(all, usual, 1);
  tbb::parallel_for(size_t{0}, points.size(), [&](size_t t) {
    const Sigmoid own = per_subcategory ? fit_sigmoid(points[t], shared, kShrinkage) : shared;
    for (size_t k = sharers * t; k < std::min(sharers * (t + 1), mixture.subcategories.size()); ++k) {
      mixture.subcategories[k].sigmoid = own;
    }
  });
}

// A network's evidence is an overlap, which counts for little until it nears a half. The bend follows that.
Sigmoid fit_pooled_confidence(std::span<Mixture> mixtures, std::span<const std::vector<Findings>> findings) {
  std::vector<Merged> merged;
  merged.reserve(mixtures.size());
  for (size_t i = 0; i < mixtures.size(); ++i) merged.push_back(merge_and_judge(mixtures[i], findings[i]));
  struct Fit {
    double loss = INFINITY;
    float bend = 0;
    Sigmoid sigmoid;
  } best;
  for (const float bend : {0.F, 2.F, 5.F, 12.F, 30.F}) {
    std::vector<ScoredTarget> points;
    for (size_t i = 0; i < mixtures.size(); ++i) {
      mixtures[i].bend = bend;
      add_confidence_points(mixtures[i], merged[i], points);
    }
    // The usual map, with the same middle and slope there.
    constexpr float kMiddle = 0.43F;
    const float slope = -3 / (1 + bend * kMiddle);
    Fit fit{0, bend, fit_sigmoid(points, {slope, -slope * mixtures[0].strength_of(kMiddle)}, 1)};
    for (const ScoredTarget& point : points)
      fit.loss -= std::log(1e-6 + std::abs(1 - point.target - fit.sigmoid(point.score)));
    if (fit.loss < best.loss - 1) best = fit;
  }
  for (Mixture& mixture : mixtures) mixture.bend = best.bend;
  return best.sigmoid;
}

HeldOutResult fit_confidence(Mixture& mixture, const std::vector<Findings>& findings,
                             const std::optional<Sigmoid>& pooled) {
  Merged merged = merge_and_judge(mixture, findings);
  constexpr Sigmoid kUsual{-2, -1.5F};
  std::vector<ScoredTarget> points;
  add_confidence_points(mixture, merged, points);
  mixture.confidence =
      fit_sigmoid(points, pooled.value_or(mixture.bend > 0 ? mixture.confidence : kUsual), pooled ? 5 : 0.1);
  for (Outcome& outcome : merged.outcomes) outcome.confidence = mixture.confidence_of(outcome.confidence);

  // For calibrated confidences the F-score peaks at half its best value, which is steadier than its arg max.
  const std::vector<CurvePoint> curve = precision_recall(merged.outcomes, merged.objects);
  double best = 0;
  for (const CurvePoint& point : curve) {
    best =
        std::max(best, 2 * point.precision * point.recall / std::max(point.precision + point.recall, 1e-9));
  }
  constexpr double kUsualBest = 0.85;
  constexpr double kDoubt = 10;  // In objects.
  if (pooled) best += (kUsualBest - best) * kDoubt / (kDoubt + merged.objects);
  // A network leans to precision: 1.6 is 1 + beta squared. It has recall to spare, and meets much that it
  // never saw.
  const double threshold = best / (scores_are_logits(mixture) ? 1.6 : 2);
  mixture.threshold = static_cast<float>(std::round(100 * std::max(threshold, 0.1)) / 100);
  return {average_precision(curve), point_at(curve, mixture.threshold)};
}

}  // namespace subcat::train
