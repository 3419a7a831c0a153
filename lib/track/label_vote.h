#pragma once

#include <algorithm>
#include <vector>

#include "subcat/detection.h"

namespace subcat {

/// The labels that a model has given one object, each with the sum of its confidences.
class LabelVote {
 public:
  explicit LabelVote(const Detection& first) : votes_{{first.label, first.label_id, first.confidence}} {}

  void add(const LabelVote& other) {
    for (const Vote& vote : other.votes_) {
      const auto own = std::ranges::find(votes_, vote.label, &Vote::label);
      own == votes_.end() ? votes_.push_back(vote) : static_cast<void>(own->weight += vote.weight);
    }
  }

  /// Gives the object the label that leads.
  void decide(Detection& object) const {
    const Vote& winner = *std::ranges::max_element(votes_, {}, &Vote::weight);
    object.label = winner.label;
    object.label_id = winner.label_id;
  }

 private:
  struct Vote {
    std::string label;
    int label_id;
    double weight;
  };
  std::vector<Vote> votes_;
};

}  // namespace subcat
