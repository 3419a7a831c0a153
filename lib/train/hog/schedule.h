// What training does in which order, and within how much memory.
#pragma once

#include <string>
#include <vector>

#include "train/hog/trainer.h"

namespace subcat::train {

enum class Level { kRoots, kFine, kParts };

struct Stage {
  Level level;
  std::string name;
  std::vector<int> rounds;  ///< How many pictures each round mines. Early models find negatives everywhere.
};

std::vector<Stage> plan_stages(const TrainingOptions& options, int pictures);

int choose_subcategories(const TrainingOptions& options, int boxes);

/// How `memory_bytes` is shared out.
struct Budget {
  Budget(const TrainingOptions& options, size_t labels);

  /// What a label's positives leave for its negatives.
  size_t negative_bytes(int view_count) const { return sample_bytes - view_count * view_bytes; }

  size_t picture_bytes;  ///< For keeping pictures decoded.
  size_t side_by_side;   ///< Labels trained at once.
  int threads;           ///< The most, as each has a pyramid.

  // For each label:
  size_t sample_bytes;        ///< For its cached negatives and positives.
  size_t view_bytes;          ///< Of one view of a positive.
  int views;                  ///< Of its positives.
  int negatives_per_picture;  ///< Of all its templates, while a batch of pictures waits to be cached.
  int calibration_pictures;
};

}  // namespace subcat::train
