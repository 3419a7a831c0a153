#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "subcat/detection.h"

namespace subcat {

struct Point {
  float x = 0;
  float y = 0;
  bool operator==(const Point&) const = default;
};

/// A line of two points, or a polygon of three or more.
struct Shape {
  std::string name;
  std::vector<Point> points;
  bool operator==(const Shape&) const = default;
};

/// Parse "name:x1,y1,x2,y2;..." and "name:x,y,x,y,x,y;...". They throw Error, naming the bad entry.
SUBCAT_API std::vector<Shape> parse_lines(const std::string& text);
SUBCAT_API std::vector<Shape> parse_zones(const std::string& text);

struct LineCount {
  Shape shape;
  int64_t forward = 0;  ///< Left to right across a line drawn downward; upward across one drawn to the right.
  int64_t backward = 0;
};

struct ZoneCount {
  Shape shape;
  int occupancy = 0;
};

struct Counts {
  std::vector<LineCount> lines;
  std::vector<ZoneCount> zones;
};

/// The point of a box that is counted.
enum class Anchor { kCenter, kBottom };

/// Counts tracked objects across lines, and any objects in zones.
class SUBCAT_API Counter {
 public:
  /// A line that keeps its name and points keeps its totals. `down`, of length 1, points to boxes' bottoms.
  void configure(std::vector<Shape> lines, std::vector<Shape> zones, Anchor anchor, Point down = {0, 1});

  /// Takes the objects of the frame at `time` seconds. Returns whether any count changed.
  bool update(std::span<const Detection> objects, double time);
  const Counts& counts() const { return counts_; }

  /// For a jump in the stream. The totals stay.
  void forget_tracks() { trails_.clear(); }

 private:
  struct Trail {
    double seen = 0;
    std::map<size_t, Point> last_clear;  // For each line, where the object last was clearly on one side.
  };
  bool follow(const Detection& object, Trail& trail);
  Point anchor_of(const Box& box) const;

  Counts counts_;
  Point anchor_;  // From a box's centre, in halves of its size.
  std::map<int64_t, Trail> trails_;
};

}  // namespace subcat
