// The cascade: sketch, gate, the gate's peaks, and only then the whole score.
#pragma once

#include <atomic>
#include <vector>

#include "detect/scoring.h"

namespace subcat {

inline constexpr Box kEverywhere{-1e6F, -1e6F, 2e6F, 2e6F};

/// Where the windows of a scan ended, summed over threads.
struct ScanCounts {
  std::atomic<int64_t> windows = 0;
  std::atomic<int64_t> past_sketch = 0;
  std::atomic<int64_t> scored = 0;
};

/// Which of a mixture's subcategories look at which levels of one pyramid. It borrows both.
class ScanPlan {
 public:
  ScanPlan(const Mixture& mixture, const Pyramid& pyramid, float min_height, float max_height);

  /// The levels that any subcategory needs.
  Range levels() const { return all_levels_; }

  /// Appends the windows of `level` that are centred in `area`, pass the cascade and score above the floor.
  void scan(int level, const Box& area, std::vector<Placement>& found) const;

  /// The stages of `scan`, apart: the windows that reach the whole score, and then that score.
  std::vector<Placement> find_promising(int level, const Box& area, ScanCounts* counts = nullptr) const;
  void score(const std::vector<Placement>& promising, std::vector<Placement>& found) const;

 private:
  const Mixture& mixture_;
  const Pyramid& pyramid_;
  std::vector<Range> levels_;  // For each subcategory.
  Range all_levels_;
};

/// What a window's sketch scores, to compare with its threshold.
int32_t sketch_response(const Mixture& mixture, const Pyramid& pyramid, const Placement& placement);

}  // namespace subcat
