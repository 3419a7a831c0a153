#include "subcat/hindsight.h"

#include <algorithm>

namespace subcat {
namespace {

// How long an object is covered beyond its sightings. One that was seen only once or twice may be none.
constexpr double kReach = 0.6;
constexpr double kReachOfGlimpse = 0.25;
constexpr double kVelocitySeconds = 0.25;
constexpr float kWandering = 0.5F;  // Sizes a second, by which an unseen object may stray.

Box between(const Box& a, const Box& b, double share) {
  const auto mix = [t = static_cast<float>(share)](float from, float to) { return from + t * (to - from); };
  return {mix(a.x, b.x), mix(a.y, b.y), mix(a.width, b.width), mix(a.height, b.height)};
}

Box strayed(const Box& box, double seconds) {
  const float growth = 1 + 2 * kWandering * static_cast<float>(std::abs(seconds));
  return Box::around(box.center_x(), box.center_y(), box.width * growth, box.height * growth);
}

// From the sighting `first` away in time, at the speed that the following ones show. It may also have stood
// still.
template <typename Iterator>
Box beyond(const Iterator& first, const Iterator& end, double time) {
  Iterator other = first;
  while (std::next(other) != end && std::abs(other->time - first->time) < kVelocitySeconds) ++other;
  const Box& seen = first->object.box;
  if (other == first) return strayed(seen, time - first->time);
  const Box moved = between(seen, other->object.box, (time - first->time) / (other->time - first->time));
  return strayed(hull(seen, Box::around(moved.center_x(), moved.center_y(), seen.width, seen.height)),
                 (time - first->time) / 2);
}

}  // namespace

void Hindsight::add(std::span<const Detection> objects, double time, bool after_cut) {
  if (after_cut) cuts_.push_back(time);
  for (const Detection& object : objects) {
    if (object.track != 0 && !object.predicted) tracks_[object.track].push_back({time, object});
  }
}

std::vector<Detection> Hindsight::missed_at(double time) {
  while (!cuts_.empty() && cuts_.front() < time - 2 * kSeconds) cuts_.pop_front();
  const auto shot_of = [&](double moment) { return std::ranges::upper_bound(cuts_, moment); };
  std::vector<Detection> missed;
  for (auto& [track, sightings] : tracks_) {
    while (!sightings.empty() && sightings.front().time < time - 2 * kSeconds) sightings.pop_front();
    const auto next = std::ranges::lower_bound(sightings, time, {}, &Sighting::time);
    const auto last = std::make_reverse_iterator(next);
    const bool has_next = next != sightings.end() && shot_of(next->time) == shot_of(time);
    const bool has_last = last != sightings.rend() && shot_of(last->time) == shot_of(time);
    if ((!has_next && !has_last) || (has_next && next->time == time)) continue;
    Detection object = has_last ? last->object : next->object;
    object.predicted = true;
    if (has_next && has_last) {
      object.box = strayed(
          between(last->object.box, next->object.box, (time - last->time) / (next->time - last->time)),
          std::min(time - last->time, next->time - time));
    } else if (std::abs((has_next ? next->time : last->time) - time) <=
               (sightings.size() > 2 ? kReach : kReachOfGlimpse)) {
      object.box = has_next ? beyond(next, sightings.end(), time) : beyond(last, sightings.rend(), time);
    } else {
      continue;
    }
    missed.push_back(std::move(object));
  }
  std::erase_if(tracks_, [](const auto& entry) { return entry.second.empty(); });
  return missed;
}

}  // namespace subcat
