#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "subcat/box.h"
#include "subcat/export.h"

namespace subcat {

/// A window that scored well, before calibration and NMS.
struct Candidate {
  int mixture = 0;  ///< Index in the model.
  int subcategory = 0;
  float score = 0;
  Box box;  ///< Regressed, and clipped to the frame.
  bool operator==(const Candidate&) const = default;
};

struct Detection {
  std::string label;
  int label_id = 0;      ///< Index in the model.
  float confidence = 0;  ///< The probability that the detection is right.
  float score = 0;       ///< The uncalibrated score of its best window.
  int subcategory = 0;
  Box box;                  ///< Whole pixels, inside the frame, never empty.
  int64_t track = 0;        ///< From 1; 0 if it is not tracked.
  bool predicted = false;   ///< The tracker's estimate, with no new detection behind it.
  std::string scene_label;  ///< What a scene classifier made of the box, if one was asked.
  float scene_confidence = 0;
  bool operator==(const Detection&) const = default;
};

struct Detections {
  std::vector<Detection> accepted;  ///< Most confident first.
  std::vector<Detection> weak;      ///< Below the threshold or beyond the limit: for tracking and redaction.
};

/// One label's claim on a whole frame.
struct SceneScore {
  std::string label;
  float confidence = 0;  ///< The labels' confidences add up to 1.
  int subcategory = 0;   ///< The one that fits best.
  std::string subcategory_name;
};

inline constexpr const char* kUnknownScene = "unknown";

struct Scene {
  std::string label = kUnknownScene;  ///< The decision.
  std::vector<SceneScore> scores;     ///< Best first.
};

}  // namespace subcat
