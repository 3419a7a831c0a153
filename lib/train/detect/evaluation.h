#pragma once

#include "subcat/detector.h"
#include "train/data/dataset.h"
#include "train/precision_recall.h"
#include "train/progress.h"

namespace subcat::train {

struct JudgedDetection {
  int picture = 0;
  Detection detection;
  bool right = false;
};

struct MissedObject {
  int picture = 0;
  Box box;
};

struct LabelEvaluation {
  std::string label;
  float threshold = 0;
  int objects = 0;
  std::vector<JudgedDetection> detections;  ///< Most confident first, without the ignored ones.
  std::vector<MissedObject> misses;         ///< Not found at the threshold; largest first.

  std::vector<Outcome> outcomes() const;
  std::vector<CurvePoint> curve() const { return precision_recall(outcomes(), objects); }
};

/// Decodes the picture no larger than the detector needs it.
std::vector<Detection> detect_in(const Picture& picture, Detector& detector,
                                 const MergeOptions& options = {});

/// Which of the pictures the model, or one that it started from, was trained on; near-copies too.
std::vector<bool> find_trained_pictures(const Model& model, const Dataset& dataset);
inline size_t count_trained_pictures(const Model& model, const Dataset& dataset) {
  return std::ranges::count(find_trained_pictures(model, dataset), true);
}

/// Gives the data set's labels the model's spelling. If each has just one label and the data set's format
/// left it unnamed, they are taken to be the same. Labels that only one of the two has become the first
/// problems.
void match_labels(const Model& model, Dataset& dataset);

/// Runs the detector with no threshold. Labels of which the data set has no objects are left out; throws
/// Error if that leaves none.
std::vector<LabelEvaluation> evaluate(const std::shared_ptr<const Model>& model, const Dataset& dataset,
                                      ScanOptions options, const ProgressCallback& callback = {});

/// As JSON. With `eleven_point`, `ap` and `mean_ap` are VOC 2007's.
std::string summarize_evaluation(const std::vector<LabelEvaluation>& results, size_t trained_on,
                                 bool eleven_point = false);

}  // namespace subcat::train
