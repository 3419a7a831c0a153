#pragma once

#include <functional>
#include <map>
#include <vector>

#include "train/hog/sample.h"

namespace subcat::train {

/// One template's positives, and its hard negatives within a memory budget.
class SampleCache {
 public:
  SampleCache(Weights start, size_t negative_bytes);

  /// A positive with the key and picture of a former one inherits its dual variable.
  void replace_positives(std::vector<Sample> positives);
  /// A window that is cached already is replaced, as its parts may have moved.
  void add_negative(Sample sample);
  /// True once the cache is full, or holds so much that is new that the weights are stale.
  bool needs_solving() const;
  size_t negative_count() const { return negatives_.size(); }
  const std::vector<Sample>& positives() const { return positives_; }

  /// Solves, then evicts the easiest negatives. Without samples of both signs, the weights stay; without
  /// positives, all negatives go.
  void solve();
  const Weights& weights() const { return weights_; }
  /// The weights that would have been learned without some pictures. They reject everything if no positive is
  /// left.
  Weights weights_without(const std::function<bool(int picture)>& left_out) const;

 private:
  void thin_support_vectors(size_t room);
  void evict();

  Weights weights_;
  size_t capacity_;
  size_t solved_count_ = 0;  // Of the negatives, after the last solution.
  std::vector<Sample> positives_;
  std::map<std::pair<int, int64_t>, Sample> negatives_;  // By picture and key.
};

}  // namespace subcat::train
