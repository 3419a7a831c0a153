#include "subcat/counter.h"

#include <algorithm>
#include <cmath>

namespace subcat {
namespace {

// An object that dithers on a line is counted once it is this share of its size beyond it.
constexpr float kDeadBand = 0.15F;
constexpr double kTrailSeconds = 60;

// Positive on the side that a forward crossing ends on; the line's length times the distance from it.
float side_of(Point from, Point to, Point point) {
  return (to.y - from.y) * (point.x - from.x) - (to.x - from.x) * (point.y - from.y);
}

bool is_inside(Point point, const std::vector<Point>& polygon) {
  bool inside = false;
  Point from = polygon.back();
  for (const Point to : polygon) {
    const bool spans = (from.y > point.y) != (to.y > point.y);
    if (spans && point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y)) inside = !inside;
    from = to;
  }
  return inside;
}

}  // namespace

void Counter::configure(std::vector<Shape> lines, std::vector<Shape> zones, Anchor anchor, Point down) {
  Counts next;
  for (Shape& line : lines) {
    const auto same = std::find_if(counts_.lines.begin(), counts_.lines.end(),
                                   [&](const LineCount& count) { return count.shape == line; });
    next.lines.push_back(same == counts_.lines.end() ? LineCount{std::move(line)} : *same);
  }
  for (Shape& zone : zones) next.zones.push_back({std::move(zone)});
  counts_ = std::move(next);
  anchor_ = anchor == Anchor::kCenter ? Point{} : down;
  trails_.clear();
}

Point Counter::anchor_of(const Box& box) const {
  return {box.center_x() + anchor_.x * box.width / 2, box.center_y() + anchor_.y * box.height / 2};
}

bool Counter::follow(const Detection& object, Trail& trail) {
  const Point now = anchor_of(object.box);
  bool crossed = false;
  for (size_t i = 0; i < counts_.lines.size(); ++i) {
    LineCount& line = counts_.lines[i];
    const Point a = line.shape.points[0];
    const Point b = line.shape.points[1];
    const float side = side_of(a, b, now);
    const float band =
        kDeadBand * std::min(object.box.width, object.box.height) * std::hypot(b.x - a.x, b.y - a.y);
    // A track that begins inside the band still has a side.
    if (side == 0 || (std::abs(side) <= band && trail.last_clear.contains(i))) continue;
    Point& before = trail.last_clear.emplace(i, now).first->second;
    const bool changed_sides = (side_of(a, b, before) > 0) != (side > 0);
    const bool between_ends = side_of(before, now, a) * side_of(before, now, b) <= 0;
    if (changed_sides && between_ends) {
      ++(side > 0 ? line.forward : line.backward);
      crossed = true;
    }
    before = now;
  }
  return crossed;
}

bool Counter::update(std::span<const Detection> objects, double time) {
  bool changed = false;
  for (const Detection& object : objects) {
    if (object.track == 0) continue;
    Trail& trail = trails_[object.track];
    trail.seen = time;
    // A prediction may overshoot a line that the object never reaches.
    if (!object.predicted) changed |= follow(object, trail);
  }
  std::erase_if(trails_,
                [&](const auto& entry) { return std::abs(time - entry.second.seen) > kTrailSeconds; });
  for (ZoneCount& zone : counts_.zones) {
    const auto inside = std::count_if(objects.begin(), objects.end(), [&](const Detection& object) {
      return is_inside(anchor_of(object.box), zone.shape.points);
    });
    changed |= inside != zone.occupancy;
    zone.occupancy = static_cast<int>(inside);
  }
  return changed;
}

}  // namespace subcat
