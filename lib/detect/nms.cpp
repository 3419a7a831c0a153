#include "detect/nms.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace subcat {
namespace {

// Bounds the quadratic cost on textures that fire everywhere.
constexpr size_t kMaxCandidates = 20000;
constexpr float kAgreement = 0.5F;  // The IoU at which a candidate supports another.
constexpr float kLeastEvidence = 1e-9F;

struct Calibrated {
  int index;
  int subcategory;
  float expected_iou;
  Box box;
};

// Pools the candidates that agree with the leader, the first of `remaining`.
Group gather(const Mixture& mixture, std::span<const Calibrated> remaining) {
  const Calibrated& leader = remaining.front();
  std::vector<float> best_of(mixture.subcategories.size());
  Box sum;
  float total = 0;
  for (const Calibrated& member : remaining) {
    if (iou(member.box, leader.box) < kAgreement) continue;
    best_of[member.subcategory] = std::max(best_of[member.subcategory], member.expected_iou);
    const float weight = std::pow(member.expected_iou / leader.expected_iou, 2.F);
    sum = {sum.x + weight * member.box.x, sum.y + weight * member.box.y,
           sum.width + weight * member.box.width, sum.height + weight * member.box.height};
    total += weight;
  }
  const float support = std::accumulate(best_of.begin(), best_of.end(), 0.F) - leader.expected_iou;
  return {leader.index, leader.expected_iou + mixture.support_weight * support,
          rounded({sum.x / total, sum.y / total, sum.width / total, sum.height / total})};
}

}  // namespace

std::vector<Group> non_maximum_suppression(const Mixture& mixture, std::span<const Candidate> candidates,
                                           float iou_threshold, float least_confidence) {
  std::vector<Calibrated> remaining;
  for (int i = 0; i < std::ssize(candidates); ++i) {
    const Candidate& candidate = candidates[i];
    if (candidate.box.width < 2 || candidate.box.height < 2) continue;
    const float calibrated = mixture.subcategories.at(candidate.subcategory).sigmoid(candidate.score);
    remaining.push_back({i, candidate.subcategory, std::max(calibrated, kLeastEvidence), candidate.box});
  }
  std::stable_sort(remaining.begin(), remaining.end(),
                   [](const auto& a, const auto& b) { return a.expected_iou > b.expected_iou; });
  remaining.resize(std::min(remaining.size(), kMaxCandidates));

  // A box that lies inside a better one is a piece of the same object. A higher threshold relaxes both rules.
  // A backend that learned the IoU seldom fires on pieces, and more often on an object in front of another.
  const float inside_threshold = iou_threshold + (mixture.backend->predicts_iou() ? 0.5F : 0.3F);
  const auto covered = [&](const Box& box, const Box& better) {
    return iou(box, better) > iou_threshold || share_inside(box, better) > inside_threshold;
  };
  std::vector<Group> groups;
  while (!remaining.empty()) {
    const Group group = gather(mixture, remaining);
    // Without support, evidence only falls from here on.
    if (mixture.support_weight == 0 && mixture.confidence_of(group.evidence) < least_confidence) break;
    const Box leader = remaining.front().box;
    std::erase_if(remaining, [&](const Calibrated& other) {
      return other.index == group.leader || covered(other.box, leader) || covered(other.box, group.box);
    });
    groups.push_back(group);
  }
  std::stable_sort(groups.begin(), groups.end(),
                   [](const auto& a, const auto& b) { return a.evidence > b.evidence; });

  // Averaging moves boxes, so two groups can end up on one object.
  std::vector<Group> kept;
  for (const Group& group : groups) {
    if (std::none_of(kept.begin(), kept.end(),
                     [&](const Group& better) { return covered(group.box, better.box); })) {
      kept.push_back(group);
    }
  }
  return kept;
}

}  // namespace subcat
