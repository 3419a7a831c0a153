#include "subcat/calibration.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "detect/nms.h"

namespace subcat {
namespace {

// Weak detections reach down to this share of the label's operating point.
constexpr double kWeakShare = 0.1;

void sort_by_confidence(std::vector<Detection>& detections) {
  std::stable_sort(detections.begin(), detections.end(),
                   [](const Detection& a, const Detection& b) { return a.confidence > b.confidence; });
}

}  // namespace

Detections calibrate(const Model& model, std::span<const Candidate> candidates, const NmsOptions& options) {
  std::map<int, std::vector<Candidate>> by_label;
  for (const Candidate& candidate : candidates) by_label[candidate.mixture].push_back(candidate);

  Detections result;
  for (const auto& [index, members] : by_label) {
    const Mixture& mixture = model.mixtures.at(index);
    const double threshold = options.threshold < 0 ? mixture.threshold : options.threshold;
    const double least = std::min(threshold, kWeakShare * mixture.threshold);
    for (const Group& group : non_maximum_suppression(
             mixture, members, static_cast<float>(options.iou_threshold), static_cast<float>(least))) {
      const float confidence = mixture.confidence_of(group.evidence);
      if (confidence < least) break;
      const Candidate& leader = members[group.leader];
      (confidence < threshold ? result.weak : result.accepted)
          .push_back({mixture.label, index, confidence, leader.score, leader.subcategory, group.box});
    }
  }
  sort_by_confidence(result.accepted);
  if (options.max_detections > 0 && std::ssize(result.accepted) > options.max_detections) {
    result.weak.insert(result.weak.end(), result.accepted.begin() + options.max_detections,
                       result.accepted.end());
    result.accepted.resize(options.max_detections);
  }
  sort_by_confidence(result.weak);
  return result;
}

}  // namespace subcat
