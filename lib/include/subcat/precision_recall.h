#pragma once

#include <vector>
#include "subcat/export.h"

namespace subcat::train {

struct Outcome {
  float confidence = 0;
  bool right = false;
};

struct CurvePoint {
  float confidence = 0;
  double precision = 0;
  double recall = 0;
};

/// Equal confidences make one point, so that their order does not matter.
SUBCAT_API std::vector<CurvePoint> precision_recall(std::vector<Outcome> outcomes, int positives);

/// The area under the curve's upper envelope, in percent.
SUBCAT_API double average_precision(const std::vector<CurvePoint>& curve);

/// VOC 2007's mean of that envelope at 11 recalls, in percent.
SUBCAT_API double eleven_point_precision(const std::vector<CurvePoint>& curve);

/// The last point whose confidence reaches `threshold`; all zero if there is none.
SUBCAT_API CurvePoint point_at(const std::vector<CurvePoint>& curve, float threshold);

/// One tenth of the range of confidence.
struct ReliabilityBin {
  int count = 0;
  double mean_confidence = 0;
  double share_right = 0;
};

SUBCAT_API std::vector<ReliabilityBin> reliability(const std::vector<Outcome>& outcomes);

/// How a label did on pictures that it did not learn from.
struct HeldOutResult {
  double average_precision = 0;  ///< In percent.
  CurvePoint operating_point;
};

}  // namespace subcat::train
