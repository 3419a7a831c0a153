// Measuring a detector on labelled pictures. Link with `pkg-config subcat-train`.
#pragma once

#include <algorithm>
#include "subcat/dataset.h"
#include "subcat/detector.h"
#include "subcat/precision_recall.h"
#include "subcat/progress.h"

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

/// Figures are in percent; precision and recall are at the label's operating point.
struct LabelScore {
  std::string label;
  int objects = 0;
  double average_precision = 0;
  double precision = 0;
  double recall = 0;
  double eleven_point_precision = 0;  ///< VOC 2007's AP.
};

struct SUBCAT_API LabelEvaluation {
  std::string label;
  float threshold = 0;
  int objects = 0;
  std::vector<JudgedDetection> detections;  ///< Most confident first, without the ignored ones.
  std::vector<MissedObject> misses;         ///< Not found at the threshold; largest first.

  std::vector<Outcome> outcomes() const;
  std::vector<CurvePoint> curve() const { return precision_recall(outcomes(), objects); }
  LabelScore score() const;
};

/// The mean APs over the labels.
SUBCAT_API LabelScore mean_score(const std::vector<LabelEvaluation>& results);

/// Decodes the picture no larger than the detector needs it.
SUBCAT_API std::vector<Detection> detect_in(const Picture& picture, Detector& detector,
                                            const NmsOptions& options = {});

/// Which of the pictures the model, or one that it started from, was trained on; near-copies too.
SUBCAT_API std::vector<bool> find_trained_pictures(const Model& model, const Dataset& dataset);
inline size_t count_trained_pictures(const Model& model, const Dataset& dataset) {
  return std::ranges::count(find_trained_pictures(model, dataset), true);
}

/// Gives the data set's labels the model's spelling. If each has just one label and the data set's format
/// left it unnamed, they are taken to be the same. Labels that only one of the two has become the first
/// problems.
SUBCAT_API void match_labels(const Model& model, Dataset& dataset);

/// Runs the detector with no threshold. Labels of which the data set has no objects are left out; throws
/// Error if that leaves none.
SUBCAT_API std::vector<LabelEvaluation> evaluate(const std::shared_ptr<const Model>& model,
                                                 const Dataset& dataset, ScanOptions options,
                                                 const ProgressCallback& callback = {});

/// As JSON. With `eleven_point`, `ap` and `mean_ap` are VOC 2007's.
SUBCAT_API std::string summarize_evaluation(const std::vector<LabelEvaluation>& results, size_t trained_on,
                                            bool eleven_point = false);

}  // namespace subcat::train
