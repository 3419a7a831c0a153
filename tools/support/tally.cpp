#include "support/tally.h"

#include "io/bounded_json.h"

namespace subcat::tool {
namespace {

using Json = nlohmann::ordered_json;

std::string event(const char* kind, const Record& frame, int64_t track, const std::string& label,
                  const Json& place) {
  Json line = {{"event", kind},        {"source", frame.source.value_or("")},
               {"frame", frame.frame}, {"pts", frame.pts ? Json(*frame.pts) : Json()},
               {"track", track},       {"label", label}};
  line.update(place);
  return dump_json(line);
}

}  // namespace

Tally::Tally(const std::vector<Shape>& lines, const std::vector<Shape>& zones,
             const std::vector<std::string>& labels)
    : lines_(lines), zones_(zones), occupants_(zones.size()) {
  for (const std::string& label : labels) counters_[label].configure(lines, zones, Anchor::kCenter);
}

std::vector<std::string> Tally::update(const std::vector<Detection>& objects, double time,
                                       const Record& frame) {
  std::vector<std::string> events;
  std::vector<Occupants> inside(zones_.size());
  // One object at a time, so that what changes is known to be its doing.
  for (const Detection& object : objects) {
    Counter& counter = counters_.at(object.label);
    const std::vector<LineCount> before = counter.counts().lines;
    counter.update({&object, 1}, time);
    for (size_t i = 0; i < lines_.size(); ++i) {
      const LineCount& now = counter.counts().lines[i];
      const bool forward = now.forward != before[i].forward;
      if (!forward && now.backward == before[i].backward) continue;
      events.push_back(event("cross", frame, object.track, object.label,
                             {{"line", lines_[i].name}, {"direction", forward ? "forward" : "backward"}}));
    }
    for (size_t i = 0; i < zones_.size(); ++i) {
      if (counter.counts().zones[i].occupancy > 0) inside[i][object.track] = object.label;
    }
  }
  for (size_t i = 0; i < zones_.size(); ++i) {
    const auto add_events = [&](const char* kind, const Occupants& these, const Occupants& without) {
      for (const auto& [track, label] : these) {
        if (!without.contains(track))
          events.push_back(event(kind, frame, track, label, {{"zone", zones_[i].name}}));
      }
    };
    add_events("leave", occupants_[i], inside[i]);
    add_events("enter", inside[i], occupants_[i]);
  }
  occupants_ = std::move(inside);
  return events;
}

void Tally::forget_tracks() {
  for (auto& entry : counters_) entry.second.forget_tracks();
  occupants_.assign(zones_.size(), {});
}

std::string Tally::totals() const {
  Json totals = {{"lines", Json::object()}, {"zones", Json::object()}};
  for (size_t i = 0; i < lines_.size(); ++i) {
    LineCount sum;
    Json labels;
    for (const auto& [label, counter] : counters_) {
      const LineCount& line = counter.counts().lines[i];
      labels[label] = {{"forward", line.forward}, {"backward", line.backward}};
      sum.forward += line.forward;
      sum.backward += line.backward;
    }
    totals["lines"][lines_[i].name] = {
        {"forward", sum.forward}, {"backward", sum.backward}, {"labels", labels}};
  }
  for (size_t i = 0; i < zones_.size(); ++i) totals["zones"][zones_[i].name] = occupants_[i].size();
  return dump_json(totals);
}

}  // namespace subcat::tool
