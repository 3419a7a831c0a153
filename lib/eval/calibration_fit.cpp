#include "eval/calibration_fit.h"

#include <tbb/parallel_for.h>

#include "detect/nms.h"
#include "eval/sigmoid_fit.h"
#include "subcat/calibration.h"

namespace subcat::train {
namespace {

// Subcategories come in pairs only where a template can be mirrored.
size_t sigmoid_sharers(const Mixture& mixture) {
  return mixture.backend == SharedBackend() && !mixture.extractor->traits().mirrored_channels.empty() ? 2 : 1;
}

// Neighbouring windows repeat each other, so only each subcategory's local best ones are evidence.
void add_points(const Mixture& mixture, const Findings& findings,
                std::vector<std::vector<ScoredTarget>>& points) {
  const LabelBoxes truth(*findings.picture, mixture.label);
  std::vector<std::vector<Box>> kept(mixture.subcategories.size());
  for (const Candidate& candidate : findings.candidates) {
    std::vector<Box>& better = kept[candidate.subcategory];
    if (std::any_of(better.begin(), better.end(),
                    [&](const Box& box) { return iou(box, candidate.box) > 0.3F; })) {
      continue;
    }
    better.push_back(candidate.box);
    if (truth.can_judge(candidate.box)) {
      points[candidate.subcategory / sigmoid_sharers(mixture)].push_back(
          {candidate.score, truth.best_iou(candidate.box)});
    }
  }
}

struct Judged {
  std::vector<Outcome> outcomes;  // With evidence in place of confidence.
  int objects = 0;

  double average_precision() const { return train::average_precision(precision_recall(outcomes, objects)); }
};

Judged suppress_and_judge(const Mixture& mixture, const std::vector<Findings>& findings) {
  std::vector<Judged> each(findings.size());
  tbb::parallel_for(size_t{0}, findings.size(), [&](size_t i) {
    const auto groups = non_maximum_suppression(mixture, findings[i].candidates,
                                                static_cast<float>(NmsOptions().iou_threshold));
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
  Judged all;
  for (const Judged& one : each) {
    all.outcomes.insert(all.outcomes.end(), one.outcomes.begin(), one.outcomes.end());
    all.objects += one.objects;
  }
  return all;
}

// The many hopeless boxes are left out, as they would shape the curve where it matters least.
void add_confidence_points(const Mixture& mixture, Judged judged, std::vector<ScoredTarget>& points) {
  constexpr size_t kOutcomesPerObject = 8;
  std::stable_sort(judged.outcomes.begin(), judged.outcomes.end(),
                   [](const Outcome& a, const Outcome& b) { return a.confidence > b.confidence; });
  judged.outcomes.resize(std::min(judged.outcomes.size(), kOutcomesPerObject * (judged.objects + 10)));
  for (const Outcome& outcome : judged.outcomes)
    points.push_back({mixture.strength_of(outcome.confidence), outcome.right ? 1.F : 0.F});
}

}  // namespace

double average_precision_of(const Mixture& mixture, const std::vector<Findings>& findings) {
  return suppress_and_judge(mixture, findings).average_precision();
}

void fit_sigmoids(Mixture& mixture, const std::vector<Findings>& findings, bool per_subcategory) {
  const Sigmoid usual{mixture.backend->predicts_iou() ? -1.F : -3.F, 0};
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

// A network's evidence is an IoU, which counts for little until it nears a half. The bend follows that.
Sigmoid fit_pooled_confidence(std::span<Mixture> mixtures, std::span<const std::vector<Findings>> findings) {
  std::vector<Judged> judged;
  judged.reserve(mixtures.size());
  for (size_t i = 0; i < mixtures.size(); ++i) judged.push_back(suppress_and_judge(mixtures[i], findings[i]));
  struct Fit {
    double loss = INFINITY;
    float bend = 0;
    Sigmoid sigmoid;
  } best;
  for (const float bend : {0.F, 2.F, 5.F, 12.F, 30.F}) {
    std::vector<ScoredTarget> points;
    for (size_t i = 0; i < mixtures.size(); ++i) {
      mixtures[i].bend = bend;
      add_confidence_points(mixtures[i], judged[i], points);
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
  Judged judged = suppress_and_judge(mixture, findings);
  constexpr Sigmoid kUsual{-2, -1.5F};
  std::vector<ScoredTarget> points;
  add_confidence_points(mixture, judged, points);
  mixture.confidence =
      fit_sigmoid(points, pooled.value_or(mixture.bend > 0 ? mixture.confidence : kUsual), pooled ? 5 : 0.1);
  for (Outcome& outcome : judged.outcomes) outcome.confidence = mixture.confidence_of(outcome.confidence);

  // For calibrated confidences the F-score peaks at half its best value, which is steadier than its arg max.
  const std::vector<CurvePoint> curve = precision_recall(judged.outcomes, judged.objects);
  double best = 0;
  for (const CurvePoint& point : curve) {
    best =
        std::max(best, 2 * point.precision * point.recall / std::max(point.precision + point.recall, 1e-9));
  }
  constexpr double kUsualBest = 0.85;
  constexpr double kDoubt = 10;  // In objects.
  if (pooled) best += (kUsualBest - best) * kDoubt / (kDoubt + judged.objects);
  // A network leans to precision: 1.6 is 1 + beta squared. It has recall to spare, and meets much that it
  // never saw.
  const double threshold = best / (mixture.backend->predicts_iou() ? 1.6 : 2);
  mixture.threshold = static_cast<float>(std::round(100 * std::max(threshold, 0.1)) / 100);
  return {average_precision(curve), point_at(curve, mixture.threshold)};
}

}  // namespace subcat::train
