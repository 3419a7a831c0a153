// Measures detections and tracks against the boxes of a video.
#pragma once

#include <filesystem>
#include <vector>

#include "subcat/detection.h"
#include "subcat/precision_recall.h"

namespace subcat::test {

/// The objects of each frame.
using Sequence = std::vector<std::vector<Detection>>;

/// Reads MOTChallenge's format; ids become tracks.
Sequence read_mot(const std::filesystem::path& file);

/// Each frame's detections are sorted best first. Truth with a negative score is neither wanted nor wrong.
std::vector<train::CurvePoint> detection_curve(const Sequence& found, const Sequence& truth);

/// CLEAR MOT and identity measures at an overlap of 0.5, in percent.
struct TrackingScore {
  double mota = 0;
  double idf1 = 0;
};
TrackingScore score_tracks(const Sequence& found, const Sequence& truth);

}  // namespace subcat::test
