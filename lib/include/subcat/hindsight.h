#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "subcat/detection.h"

namespace subcat {

/// Covers tracked objects in the frames where the detector missed them: between two sightings, before the
/// first and after the last. So frames must wait for what comes after them.
class SUBCAT_API Hindsight {
 public:
  /// Ask about a frame only when this many later seconds have been added, or the video has ended.
  static constexpr double kSeconds = 1;

  /// Takes a frame's tracked objects. Times must advance. No object is covered across a cut.
  void add(std::span<const Detection> objects, double time, bool after_cut = false);
  /// Where the objects that were not sighted at `time` may be. Times must advance here too.
  std::vector<Detection> missed_at(double time);

 private:
  struct Sighting {
    double time = 0;
    Detection object;
  };
  std::map<int64_t, std::deque<Sighting>> tracks_;
  std::deque<double> cuts_;  // The times of the frames that began shots.
};

}  // namespace subcat
