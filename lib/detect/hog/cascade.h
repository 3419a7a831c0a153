// The cascade: sketch, gate, the gate's peaks, and only then the whole score.
#pragma once

#include <atomic>
#include <vector>

#include "detect/hog/scoring.h"
#include "kernels/sketch.h"

namespace subcat {

inline constexpr Box kEverywhere{-1e6F, -1e6F, 2e6F, 2e6F};

/// Where the windows of a scan ended, summed over threads.
struct ScanCounts {
  std::atomic<int64_t> windows = 0;
  std::atomic<int64_t> past_sketch = 0;
  std::atomic<int64_t> scored = 0;
};

/// The working memory of one thread's scans.
struct ScanScratch {
  std::vector<int32_t> gates;
  std::vector<Cell> hits;
  kernels::SketchMap sketch;
};

/// Which of a mixture's subcategories look at which levels of one pyramid. It borrows both.
class SUBCAT_API ScanPlan {
 public:
  /// Throws Error unless the pyramid has the mixture's features.
  ScanPlan(const Mixture& mixture, const Pyramid& pyramid, float min_height, float max_height);

  /// The levels that any subcategory needs.
  Range levels() const { return all_levels_; }
  /// For features that skip levels: steps from a finer level than its own first, so that plans share levels.
  void step_from(int level) { origin_ = level; }

  /// Appends the windows of `level` that are centred in `area`, pass the cascade and score above the floor.
  void scan(int level, const Box& area, ScanScratch& scratch, std::vector<Placement>& found) const;

  /// The stages of `scan`, apart: the windows that reach the whole score, and then that score.
  std::vector<Placement> find_promising(int level, const Box& area, ScanScratch& scratch,
                                        ScanCounts* counts = nullptr) const;
  void score(const std::vector<Placement>& promising, std::vector<Placement>& found) const;

 private:
  bool looks_at(int subcategory, int level) const;

  const Mixture& mixture_;
  const Pyramid& pyramid_;
  std::vector<Range> levels_;  // For each subcategory.
  Range all_levels_;
  int origin_ = 0;
};

/// What a window's sketch scores, to compare with its threshold.
SUBCAT_API int32_t sketch_response(const Mixture& mixture, const Pyramid& pyramid,
                                   const Placement& placement);

}  // namespace subcat
