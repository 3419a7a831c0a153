#include "train/hog/schedule.h"

#include "train/common/picture_pass.h"

namespace subcat::train {

std::vector<Stage> plan_stages(const TrainingOptions& options, int pictures) {
  const std::vector<int> thorough = {20, 60, 150, 400, pictures};
  std::vector<Stage> stages = {{Level::kRoots, "roots", {10, 40, 120, 400}}};
  if (options.root_only) {
    stages.back().rounds.push_back(pictures);
  } else if (options.parts == 0) {
    stages.push_back({Level::kFine, "fine templates", thorough});
  } else {
    stages.push_back({Level::kFine, "fine templates", {30, 100}});
    stages.push_back({Level::kParts, "parts", thorough});
  }
  for (Stage& stage : stages) {
    for (int& count : stage.rounds) count = std::min(count, pictures);
  }
  return stages;
}

int choose_subcategories(const TrainingOptions& options, int boxes) {
  constexpr int kUsual = 15;
  constexpr int kBoxesPerPair = 25;
  if (options.subcategories > 0) return std::min(options.subcategories, 2 * boxes);
  return std::clamp(2 * (boxes / kBoxesPerPair), 1, kUsual);
}

Budget::Budget(const TrainingOptions& options, size_t labels) {
  constexpr double kMegabyte = 1 << 20;
  constexpr double kProgram =
      200 * kMegabyte;  // Its libraries, the annotations, and two threads' scratch memory.
  constexpr double kThread = 30 * kMegabyte;
  constexpr double kLeastForLabel = 400 * kMegabyte;
  constexpr double kFindings = 32'000;  // Of one picture, and a copy.
  const auto count = [](double value) { return static_cast<int>(std::clamp(value, 1.0, 1e7)); };

  const double usable = std::max(static_cast<double>(options.memory_bytes) - kProgram, 50 * kMegabyte);
  picture_bytes = static_cast<size_t>(0.2 * usable);
  threads = 1 + count(0.15 * usable / kThread);
  side_by_side = std::min<size_t>(count(0.65 * usable / kLeastForLabel), labels);

  const double label = 0.65 * usable / static_cast<double>(side_by_side);
  const double sample = 7.0 * options.cells *
                        hog_extractor()->traits().channels;  // A root and its context, at both resolutions.
  sample_bytes = static_cast<size_t>(0.8 * label);
  view_bytes = static_cast<size_t>(2 * sample);  // Two templates may take it.
  // Old views go only once new ones are made. No picture is being mined then, so there is room for both.
  views = count(0.175 * label / (2 * sample));
  negatives_per_picture = count(0.2 * label / (kPassBatch * sample));
  calibration_pictures = count(0.5 * label / kFindings);
}

}  // namespace subcat::train
