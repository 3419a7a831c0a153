#pragma once

#include <Eigen/Core>

#include "detect/hog/scoring.h"
#include "train/common/corpus.h"

namespace subcat::train {

/// The channels of cells in ordinary pictures, in real feature units.
struct CellStatistics {
  Eigen::VectorXf mean;
  Eigen::MatrixXf covariance;
};

CellStatistics measure_cells(const Corpus& corpus);

/// A mixture with sketches: its gates, projected on the eight combinations of channels that explain most of
/// their responses.
class SketchedMixture {
 public:
  SketchedMixture(Mixture mixture, const CellStatistics& statistics);

  /// By how much the sketch's estimate of the gate's score exceeds the gate's threshold.
  float margin(const Pyramid& pyramid, const Placement& placement) const;

  /// The mixture whose gates and sketches require these margins.
  Mixture tightened(float gate_margin, float sketch_margin) const;

 private:
  // The gate's score is about unit * response + offset.
  struct Scale {
    float unit;
    float offset;
  };

  Mixture mixture_;
  std::vector<Scale> scales_;
};

}  // namespace subcat::train
