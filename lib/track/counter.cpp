#include "subcat/counter.h"
#include "subcat/tracker.h"

#include <algorithm>
#include <cmath>

namespace subcat {
namespace {

// An object that dithers on a line, or on a zone's edge, is counted once it is this share of its size beyond
// it.
constexpr float kDeadBand = 0.15F;
constexpr double kTrailSeconds = 60;
// A visit outlasts the moments in which its object is hidden.
constexpr double kUnseenSeconds = TrackerOptions().max_lost;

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

// A parked object whose box shrinks is only partly hidden.
Box Counter::Trail::whole(const Box& visible) const {
  constexpr float kMostOfIt = 0.8F;
  return stillness.is_parked() && visible.area() < kMostOfIt * stillness.place().area() ? stillness.place()
                                                                                        : visible;
}

void Counter::follow(const Detection& object, double time, bool lone_picture) {
  constexpr int kSightingsToVisit = 3;
  constexpr double kSecondsToVisit = 1;  // Two sightings this far apart are as good.
  Trail& trail = trails_.try_emplace(object.track, Trail{{object.box, time}, time}).first->second;
  trail.label = object.label;
  trail.seen = time;
  // A prediction may overshoot a line that the object never reaches.
  if (object.predicted) return;
  trail.confirmed |=
      ++trail.sightings >= kSightingsToVisit || time - trail.begun >= kSecondsToVisit || lone_picture;
  trail.stillness.update(object.box, time);
  cross(object, trail, time);
}

void Counter::cross(const Detection& object, Trail& trail, double time) {
  // An object may cross as it goes out of sight, when only one of its edges can be seen to move.
  constexpr double kMomentumSeconds = 1;
  const Point now = anchor_of(trail.whole(object.box));
  for (size_t i = 0; i < counts_.lines.size(); ++i) {
    LineCount& line = counts_.lines[i];
    const Point a = line.shape.points[0];
    const Point b = line.shape.points[1];
    const float side = side_of(a, b, now);
    const float band = dead_band(object.box) * std::hypot(b.x - a.x, b.y - a.y);
    // A track that begins inside the band still has a side.
    if (side == 0 || (std::abs(side) <= band && trail.last_clear.contains(i))) continue;
    Side& before = trail.last_clear.emplace(i, Side{now, time}).first->second;
    const bool changed_sides = (side_of(a, b, before.point) > 0) != (side > 0);
    if (changed_sides && !trail.stillness.has_moved_since(before.time - kMomentumSeconds)) continue;
    const bool between_ends = side_of(before.point, now, a) * side_of(before.point, now, b) <= 0;
    if (changed_sides && between_ends) {
      Crossings& own = line.labels[object.label];
      ++(side > 0 ? line.forward : line.backward);
      ++(side > 0 ? own.forward : own.backward);
      counts_.events.push_back({side > 0 ? CountEvent::Kind::kForward : CountEvent::Kind::kBackward,
                                line.shape.name, object.track, object.label});
    }
    before = {now, time};
  }
}

void Counter::leave(int64_t track, Trail& trail, size_t zone) {
  const Visit visit = trail.visits.extract(zone).mapped();
  if (!visit.announced_as) return;
  ZoneCount& count = counts_.zones[zone];
  ++count.visits;
  count.visit_seconds += visit.seen - visit.entered;
  counts_.events.push_back(
      {CountEvent::Kind::kLeave, count.shape.name, track, *visit.announced_as, visit.seen - visit.entered});
}

bool Counter::is_in_zone(const Detection& object, size_t zone, double time) {
  ZoneCount& count = counts_.zones[zone];
  if (object.track == 0) return count.shape.contains(anchor_of(object.box));
  Trail& trail = trails_.at(object.track);
  const Point anchor = anchor_of(trail.whole(object.box));
  const bool inside = count.shape.contains(anchor);
  if (!trail.visits.contains(zone) && (!inside || object.predicted)) return false;
  Visit& visit = trail.visits.try_emplace(zone, Visit{time}).first->second;
  if (trail.confirmed && !visit.announced_as) {
    visit.announced_as = object.label;
    counts_.events.push_back({CountEvent::Kind::kEnter, count.shape.name, object.track, object.label});
  }
  if (!object.predicted) visit.seen = time;
  const bool clearly_outside = !inside && count.shape.distance_from_edge(anchor) > dead_band(object.box);
  // What is there from the first frame on needs no more sightings to be counted as inside.
  const bool counted = !clearly_outside && (trail.confirmed || trail.begun == begun_);
  if (counted) count.dwell[object.track] = time - visit.entered;
  if (clearly_outside && !object.predicted) leave(object.track, trail, zone);
  return counted;
}

// Returns whether any label's occupancy has changed.
bool Counter::count_zone(size_t zone, std::span<const Detection> objects, double time) {
  ZoneCount& count = counts_.zones[zone];
  const std::map<std::string, int> before = count.labels;
  for (auto& entry : count.labels) entry.second = 0;
  count.occupancy = 0;
  count.dwell.clear();
  const auto add = [&](const std::string& label) {
    ++count.occupancy;
    ++count.labels[label];
  };
  for (const Detection& object : objects) {
    if (is_in_zone(object, zone, time)) add(object.label);
  }
  for (auto& [track, trail] : trails_) {
    if (!trail.visits.contains(zone) || trail.seen == time) continue;
    if (std::abs(time - trail.seen) > trail.stillness.patience(kUnseenSeconds)) {
      leave(track, trail, zone);
    } else if (trail.stillness.is_parked()) {
      add(trail.label);
      count.dwell[track] = time - trail.visits[zone].entered;
    }
  }
  return count.labels != before;
}

bool Counter::update(std::span<const Detection> objects, double time, bool lone_picture) {
  counts_.events.clear();
  if (!begun_) begun_ = time;
  for (const Detection& object : objects) {
    if (object.track != 0) follow(object, time, lone_picture);
  }
  bool changed = false;
  for (size_t i = 0; i < counts_.zones.size(); ++i) changed |= count_zone(i, objects, time);
  std::erase_if(trails_, [&](const auto& entry) {
    const Trail& trail = entry.second;
    return std::abs(time - trail.seen) > std::max(kTrailSeconds, trail.stillness.patience(kUnseenSeconds));
  });
  return changed || !counts_.events.empty();
}

}  // namespace subcat
