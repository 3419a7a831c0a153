#pragma once

#include <optional>

#include "subcat/scene_classifier.h"

namespace subcat {

/// Averages readings within a shot, and starts afresh once a cut has lasted a quarter of a second, so that a
/// flash or a passer-by changes nothing.
class SUBCAT_API SceneSmoother {
 public:
  static constexpr double kDefaultSeconds = 1;

  /// `time` and `seconds`, the time constant of the average, are in seconds. With 0, each frame stands alone.
  Scene update(const SceneReading& reading, double time, double seconds = kDefaultSeconds);

 private:
  struct Shot {
    SceneReading average;  // With the latest thumbnail.
    double length = 0;

    void add(const SceneReading& reading, double elapsed, double seconds);
  };

  std::optional<Shot> shot_;
  std::optional<Shot> challenger_;
  double time_ = 0;
  std::string label_;
};

}  // namespace subcat
