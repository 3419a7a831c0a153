#include "subcat/precision_recall.h"

#include <algorithm>

namespace subcat::train {

std::vector<CurvePoint> precision_recall(std::vector<Outcome> outcomes, int positives) {
  std::sort(outcomes.begin(), outcomes.end(),
            [](const auto& a, const auto& b) { return a.confidence > b.confidence; });
  std::vector<CurvePoint> curve;
  double right = 0;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    right += outcomes[i].right ? 1 : 0;
    if (i + 1 < outcomes.size() && outcomes[i + 1].confidence == outcomes[i].confidence) continue;
    curve.push_back(
        {outcomes[i].confidence, right / static_cast<double>(i + 1), right / std::max(positives, 1)});
  }
  return curve;
}

double average_precision(const std::vector<CurvePoint>& curve) {
  double area = 0;
  double envelope = 0;
  for (size_t i = curve.size(); i-- > 0;) {
    envelope = std::max(envelope, curve[i].precision);
    area += envelope * (curve[i].recall - (i > 0 ? curve[i - 1].recall : 0));
  }
  return 100 * area;
}

double eleven_point_precision(const std::vector<CurvePoint>& curve) {
  double sum = 0;
  for (int tenth = 0; tenth <= 10; ++tenth) {
    double best = 0;
    for (const CurvePoint& point : curve) {
      if (point.recall >= tenth / 10.0) best = std::max(best, point.precision);
    }
    sum += best;
  }
  return 100 * sum / 11;
}

CurvePoint point_at(const std::vector<CurvePoint>& curve, float threshold) {
  const auto end = std::partition_point(
      curve.begin(), curve.end(), [&](const CurvePoint& point) { return point.confidence >= threshold; });
  return end == curve.begin() ? CurvePoint{} : *(end - 1);
}

std::vector<ReliabilityBin> reliability(const std::vector<Outcome>& outcomes) {
  constexpr int kBins = 10;
  std::vector<ReliabilityBin> bins(kBins);
  for (const Outcome& outcome : outcomes) {
    ReliabilityBin& bin = bins[std::clamp(static_cast<int>(outcome.confidence * kBins), 0, kBins - 1)];
    ++bin.count;
    bin.mean_confidence += (outcome.confidence - bin.mean_confidence) / bin.count;
    bin.share_right += ((outcome.right ? 1 : 0) - bin.share_right) / bin.count;
  }
  return bins;
}

}  // namespace subcat::train
