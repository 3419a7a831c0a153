#pragma once

#include <map>
#include <string>
#include <vector>

#include "subcat/counter.h"
#include "subcat/record.h"

namespace subcat::tool {

/// A Counter's counts as JSON, with the track and the label behind each change.
class Tally {
 public:
  Tally(const std::vector<Shape>& lines, const std::vector<Shape>& zones,
        const std::vector<std::string>& labels);

  /// Takes the tracked objects of `frame`, and returns its events.
  std::vector<std::string> update(const std::vector<Detection>& objects, double time, const Record& frame);
  /// For a new input, whose zones start empty. The lines' totals stay.
  void forget_tracks();
  std::string totals() const;

 private:
  using Occupants = std::map<int64_t, std::string>;  // Labels, by track.

  std::vector<Shape> lines_;
  std::vector<Shape> zones_;
  std::map<std::string, Counter> counters_;  // By label.
  std::vector<Occupants> occupants_;         // By zone.
};

}  // namespace subcat::tool
