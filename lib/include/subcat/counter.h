#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "subcat/detection.h"
#include "subcat/shape.h"
#include "subcat/stillness.h"

namespace subcat {

struct Crossings {
  int64_t forward = 0;  ///< Left to right across a line drawn downward; upward across one drawn to the right.
  int64_t backward = 0;
};

struct LineCount {
  Shape shape;
  int64_t forward = 0;
  int64_t backward = 0;
  std::map<std::string, Crossings> labels;
};

struct ZoneCount {
  Shape shape;
  int occupancy = 0;
  std::map<std::string, int> labels;  ///< The occupancy of each.
  std::map<int64_t, double> dwell;    ///< Seconds inside so far, by track.
  int64_t visits = 0;                 ///< That have ended.
  double visit_seconds = 0;           ///< Their sum.
};

struct CountEvent {
  enum class Kind { kForward, kBackward, kEnter, kLeave };

  Kind kind = Kind::kForward;
  std::string place;  ///< The line's or zone's name.
  int64_t track = 0;
  std::string label;
  double dwell = 0;  ///< For kLeave, in seconds.
};

struct Counts {
  std::vector<LineCount> lines;
  std::vector<ZoneCount> zones;
  std::vector<CountEvent> events;  ///< Of the last frame.
};

/// The point of a box that is counted.
enum class Anchor { kCenter, kBottom };

/// Counts tracked objects across lines, and any objects in zones.
class SUBCAT_API Counter {
 public:
  /// A line or zone that keeps its name and points keeps its totals. `down`, of length 1, points to boxes'
  /// bottoms.
  void configure(std::vector<Shape> lines, std::vector<Shape> zones, Anchor anchor, Point down = {0, 1});
  /// Needed for shapes with shares. Throws Error if one lies wholly outside such a frame.
  void set_frame_size(int width, int height);
  /// Lists these labels in the counts even while they have none.
  void list_labels(std::span<const std::string> labels);

  /// Takes the objects of the frame at `time` seconds. Returns whether there is an event, or any count
  /// changed. A track visits a zone from its third sighting on, or at once in a `lone_picture`.
  bool update(std::span<const Detection> objects, double time, bool lone_picture = false);
  const Counts& counts() const { return counts_; }

  /// For a jump in the stream. The totals stay.
  void forget_tracks() {
    trails_.clear();
    begun_.reset();
  }

 private:
  struct Visit {
    double entered = 0;
    double seen = 0;
    std::optional<std::string> announced_as;  // The label in its `enter`.
  };
  struct Side {
    Point point;
    double time = 0;
  };
  struct Trail {
    Stillness stillness;
    double begun = 0;
    double seen = 0;
    std::string label;
    int sightings = 0;
    bool confirmed = false;
    std::map<size_t, Side> last_clear;  // For each line, where the object last was clearly on one side.
    std::map<size_t, Visit> visits;     // By zone.

    Box whole(const Box& visible) const;
  };
  void follow(const Detection& object, double time, bool lone_picture);
  void cross(const Detection& object, Trail& trail, double time);
  bool count_zone(size_t zone, std::span<const Detection> objects, double time);
  bool is_in_zone(const Detection& object, size_t zone, double time);
  void leave(int64_t track, Trail& trail, size_t zone);
  Point anchor_of(const Box& box) const;

  std::vector<Shape> lines_, zones_;  // As configured.
  Counts counts_;
  Point anchor_;  // From a box's centre, in halves of its size.
  int width_ = 0, height_ = 0;
  std::map<int64_t, Trail> trails_;
  std::optional<double> begun_;  // The time of the first frame.
};

}  // namespace subcat
