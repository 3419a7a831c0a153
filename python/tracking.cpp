#include <fmt/format.h>
#include <pybind11/stl.h>

#include <variant>

#include "frames.h"
#include "io/record_json.h"
#include "subcat/error.h"
#include "subcat/tracker.h"

namespace subcat::python {
namespace {

using namespace py::literals;

using Number = std::variant<float, std::string>;
using Points = std::vector<std::variant<Number, std::pair<Number, Number>>>;
using Shapes = std::variant<std::string, std::vector<std::string>, std::map<std::string, Points>>;

std::vector<Shape> shapes_of(const Shapes& given, decltype(parse_lines) parse, decltype(make_line) make) {
  if (const auto* text = std::get_if<0>(&given)) return parse(*text);
  if (const auto* texts = std::get_if<1>(&given)) return parse(fmt::to_string(fmt::join(*texts, ";")));
  std::vector<Shape> shapes;
  for (const auto& [name, points] : std::get<2>(given)) {
    std::vector<Coordinate> coordinates;
    const auto add = [&](const Number& number) {
      coordinates.push_back(number.index() == 0 ? Coordinate{std::get<0>(number)}
                                                : parse_coordinate(std::get<1>(number)));
    };
    for (const auto& point : points) {
      add(point.index() == 0 ? std::get<0>(point) : std::get<1>(point).first);
      if (point.index() == 1) add(std::get<1>(point).second);
    }
    try {
      shapes.push_back(make(name, coordinates));
    } catch (const Error& error) {
      throw Error(name, error.what());
    }
  }
  return shapes;
}

py::object as_python(const nlohmann::ordered_json& value) {
  if (value.is_string()) return py::str(value.get<std::string>());
  if (value.is_number())
    return value.is_number_float() ? py::cast(value.get<double>()) : py::cast(value.get<int64_t>());
  py::dict members;
  for (const auto& [key, member] : value.items()) members[py::str(key)] = as_python(member);
  return members;
}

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
    const py::object entry = as_python(as_json(event, {.pts = seconds}));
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
    counter.configure(shapes_of(lines, parse_lines, make_line), shapes_of(zones, parse_zones, make_zone),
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
          "counts", [](const Counter& counter) { return as_python(as_json(counter.counts())); },
          "The totals, under the keys lines, zones and zone_details.");
}

}  // namespace subcat::python
