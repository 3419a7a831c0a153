#include <fmt/format.h>
#include <pybind11/stl.h>

#include <variant>

#include "frames.h"
#include "subcat/error.h"
#include "subcat/record.h"
#include "subcat/tracker.h"

namespace subcat::python {
namespace {

using namespace py::literals;

using Coordinate = std::variant<double, std::string>;
using Points = std::vector<std::variant<Coordinate, std::pair<Coordinate, Coordinate>>>;
using Shapes = std::variant<std::string, std::vector<std::string>, std::map<std::string, Points>>;

// The text that the library parses.
struct AsText {
  std::string operator()(double number) const { return fmt::to_string(number); }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(const std::pair<Coordinate, Coordinate>& point) const {
    return (*this)(point.first) + "," + (*this)(point.second);
  }
  std::string operator()(const std::vector<std::string>& entries) const {
    return fmt::format("{}", fmt::join(entries, ";"));
  }
  template <typename... Kinds>
  std::string operator()(const std::variant<Kinds...>& value) const {
    return std::visit(*this, value);
  }

  std::string operator()(const std::map<std::string, Points>& shapes) const {
    std::string text;
    for (const auto& [name, points] : shapes) {
      if (name.find(';') != std::string::npos)
        throw Error(fmt::format("the name \"{}\" has a semicolon", name));
      text += ";" + name;
      for (const auto& point : points) text += (&point == points.data() ? ":" : ",") + (*this)(point);
    }
    return text;
  }
};

void require_time(double seconds) {
  if (!std::isfinite(seconds)) throw Error("the time must be a finite number of seconds");
}

// It keeps the GIL, as it takes microseconds.
Found update_tracks(Tracker& tracker, const Found& found, double seconds, const py::object& source,
                    const std::string& order) {
  require_time(seconds);
  if (source.is_none()) {
    tracker.update(found.detections, seconds);
  } else {
    Frame frame(source, order);
    frame.load(true);
    tracker.update(found.detections, frame.view(), seconds);
  }
  return {{tracker.objects_at(seconds, found.size.width, found.size.height)}, found.model, found.size};
}

py::list update_counts(Counter& counter, const Found& found, double seconds) {
  require_time(seconds);
  if (!counter.counts().lines.empty() &&
      std::ranges::count(found.detections.accepted, 0, &Detection::track) > 0)
    throw Error("lines need tracked objects: pass what Tracker.update returns");
  counter.set_frame_size(found.size.width, found.size.height);
  counter.update(found.detections.accepted, seconds);
  py::list events;
  for (const CountEvent& event : counter.counts().events) {
    const py::object entry = from_json(to_json(event, {.pts = seconds}));
    entry.attr("pop")("frame");
    events.append(entry);
  }
  return events;
}

}  // namespace

void bind_tracking(py::module_& module) {
  py::class_<Tracker>(module, "Tracker", "Gives objects ids that they keep from frame to frame.")
      .def(py::init([](double max_coast, double max_lost) {
             return Tracker({max_coast, max_lost});
           }),
           py::kw_only(), "max_coast"_a = TrackerOptions().max_coast,
           "max_lost"_a = TrackerOptions().max_lost,
           "A missed object is reported for max_coast seconds, and can get its id back for max_lost.")
      .def("update", update_tracks, "found"_a, "seconds"_a, "frame"_a = py::none(), "order"_a = "rgb",
           "Returns the tracked objects. With the frame, they are also told apart by their looks.")
      .def("reset", &Tracker::reset, "Forgets all tracks, as for a jump in time.");
  const auto make = [](const Shapes& lines, const Shapes& zones, const std::string& anchor) {
    if (anchor != "center" && anchor != "bottom") throw Error(R"(the anchor is "center" or "bottom")");
    Counter counter;
    counter.configure(parse_lines(AsText()(lines)), parse_zones(AsText()(zones)),
                      anchor == "center" ? Anchor::kCenter : Anchor::kBottom);
    return counter;
  };
  py::class_<Counter>(module, "Counter", "Counts tracked objects across lines, and objects in zones.")
      .def(
          py::init(make), "lines"_a = "", "zones"_a = "", "anchor"_a = "center",
          R"(Each is text such as "door:50%,0%,50%,100%", or a dict such as {"door": [(320, 0), (320, 480)]}.)")
      .def("update", update_counts, "found"_a, "seconds"_a,
           "Returns the frame's events, as `subcat count` prints them.")
      .def_property_readonly(
          "counts", [](const Counter& counter) { return from_json(to_json(counter.counts())); },
          "The totals, under the keys lines, zones and zone_details.");
}

}  // namespace subcat::python
