#include "subcat/counter.h"

#include <algorithm>
#include <cmath>

namespace subcat {
namespace {

// An object that dithers on a line, or on a zone's edge, is counted once it is this share of its size beyond
// it.
constexpr float kDeadBand = 0.15F;
constexpr double kTrailSeconds = 60;
// A visit outlasts the moments in which its object is hidden.
constexpr double kUnseenSeconds = 2;

// Positive on the side that a forward crossing ends on; the line's length times the distance from it.
float side_of(Point from, Point to, Point point) {
  return (to.y - from.y) * (point.x - from.x) - (to.x - from.x) * (point.y - from.y);
}

float dead_band(const Box& box) { return kDeadBand * std::min(box.width, box.height); }

template <typename Count>
std::vector<Count> carried_over(const std::vector<Count>& counts, const std::vector<Shape>& before,
                                const std::vector<Shape>& after) {
  std::vector<Count> next;
  for (const Shape& shape : after) {
    const auto same = std::ranges::find(before, shape);
    next.push_back(same == before.end() ? Count{shape} : counts[same - before.begin()]);
  }
  return next;
}

}  // namespace

void Counter::configure(std::vector<Shape> lines, std::vector<Shape> zones, Anchor anchor, Point down) {
  counts_ = {carried_over(counts_.lines, lines_, lines), carried_over(counts_.zones, zones_, zones)};
  lines_ = std::move(lines);
  zones_ = std::move(zones);
  anchor_ = anchor == Anchor::kCenter ? Point{} : down;
  width_ = height_ = 0;
  trails_.clear();
}

void Counter::set_frame_size(int width, int height) {
  if (width == width_ && height == height_) return;
  for (size_t i = 0; i < lines_.size(); ++i) counts_.lines[i].shape = lines_[i].placed(width, height);
  for (size_t i = 0; i < zones_.size(); ++i) counts_.zones[i].shape = zones_[i].placed(width, height);
  width_ = width;
  height_ = height;
  for (auto& entry : trails_) entry.second.last_clear.clear();
}

void Counter::list_labels(std::span<const std::string> labels) {
  for (const std::string& label : labels) {
    for (LineCount& line : counts_.lines) line.labels.try_emplace(label);
    for (ZoneCount& zone : counts_.zones) zone.labels.try_emplace(label);
  }
}

Point Counter::anchor_of(const Box& box) const {
  return {box.center_x() + anchor_.x * box.width / 2, box.center_y() + anchor_.y * box.height / 2};
}

void Counter::follow(const Detection& object, Trail& trail) {
  const Point now = anchor_of(object.box);
  for (size_t i = 0; i < counts_.lines.size(); ++i) {
    LineCount& line = counts_.lines[i];
    const Point a = line.shape.points[0];
    const Point b = line.shape.points[1];
    const float side = side_of(a, b, now);
    const float band = dead_band(object.box) * std::hypot(b.x - a.x, b.y - a.y);
    // A track that begins inside the band still has a side.
    if (side == 0 || (std::abs(side) <= band && trail.last_clear.contains(i))) continue;
    Point& before = trail.last_clear.emplace(i, now).first->second;
    const bool changed_sides = (side_of(a, b, before) > 0) != (side > 0);
    const bool between_ends = side_of(before, now, a) * side_of(before, now, b) <= 0;
    if (changed_sides && between_ends) {
      Crossings& own = line.labels[object.label];
      ++(side > 0 ? line.forward : line.backward);
      ++(side > 0 ? own.forward : own.backward);
      counts_.events.push_back({side > 0 ? CountEvent::Kind::kForward : CountEvent::Kind::kBackward,
                                line.shape.name, object.track, object.label});
    }
    before = now;
  }
}

void Counter::leave(int64_t track, Trail& trail, size_t zone) {
  const Visit visit = trail.visits.extract(zone).mapped();
  ZoneCount& count = counts_.zones[zone];
  ++count.visits;
  count.visit_seconds += visit.seen - visit.entered;
  counts_.events.push_back(
      {CountEvent::Kind::kLeave, count.shape.name, track, trail.label, visit.seen - visit.entered});
}

bool Counter::is_in_zone(const Detection& object, size_t zone, double time) {
  ZoneCount& count = counts_.zones[zone];
  const Point anchor = anchor_of(object.box);
  const bool inside = count.shape.contains(anchor);
  if (object.track == 0) return inside;
  Trail& trail = trails_[object.track];
  if (!trail.visits.contains(zone)) {
    if (!inside || object.predicted) return false;
    trail.visits[zone].entered = time;
    counts_.events.push_back({CountEvent::Kind::kEnter, count.shape.name, object.track, object.label});
  }
  Visit& visit = trail.visits[zone];
  if (!object.predicted) visit.seen = time;
  const bool clearly_outside = !inside && count.shape.distance_from_edge(anchor) > dead_band(object.box);
  if (!clearly_outside) count.dwell[object.track] = time - visit.entered;
  if (clearly_outside && !object.predicted) leave(object.track, trail, zone);
  return !clearly_outside;
}

bool Counter::update(std::span<const Detection> objects, double time) {
  counts_.events.clear();
  for (const Detection& object : objects) {
    if (object.track == 0) continue;
    Trail& trail = trails_[object.track];
    trail.label = object.label;
    trail.seen = time;
    // A prediction may overshoot a line that the object never reaches.
    if (!object.predicted) follow(object, trail);
  }
  bool changed = false;
  for (size_t i = 0; i < counts_.zones.size(); ++i) {
    ZoneCount& zone = counts_.zones[i];
    const std::map<std::string, int> before = zone.labels;
    for (auto& entry : zone.labels) entry.second = 0;
    zone.occupancy = 0;
    zone.dwell.clear();
    for (const Detection& object : objects) {
      if (!is_in_zone(object, i, time)) continue;
      ++zone.occupancy;
      ++zone.labels[object.label];
    }
    changed |= zone.labels != before;
    for (auto& [track, trail] : trails_) {
      if (trail.visits.contains(i) && std::abs(time - trail.seen) > kUnseenSeconds) leave(track, trail, i);
    }
  }
  std::erase_if(trails_,
                [&](const auto& entry) { return std::abs(time - entry.second.seen) > kTrailSeconds; });
  return changed || !counts_.events.empty();
}

}  // namespace subcat
