#include "subcat/shape.h"

#include <fmt/core.h>
#include <glib.h>

#include <algorithm>

#include "subcat/error.h"

namespace subcat {
namespace {

constexpr double kLargestCoordinate = 1e6;

Shape make_shape(std::string name, const std::vector<Coordinate>& coordinates) {
  if (coordinates.size() % 2 != 0) throw Error("an x has no y");
  Shape shape{std::move(name)};
  const bool any_share = std::ranges::count(coordinates, 0.F, &Coordinate::share) < std::ssize(coordinates);
  for (size_t i = 0; i < coordinates.size(); i += 2) {
    const auto [x, y] = std::pair(coordinates[i], coordinates[i + 1]);
    if (!(std::abs(x.pixels) + std::abs(y.pixels) <= 2 * kLargestCoordinate))
      throw Error("a coordinate is out of range");
    shape.points.push_back({x.pixels, y.pixels});
    if (any_share) shape.shares.push_back({x.share, y.share});
  }
  return shape;
}

Shape make_area(std::string name, const std::vector<Coordinate>& c) {
  if (c.size() < 4) throw Error("it needs two corners, as x1,y1,x2,y2, or a polygon's points");
  return make_shape(std::move(name),
                    c.size() == 4 ? std::vector{c[0], c[1], c[2], c[1], c[2], c[3], c[0], c[3]} : c);
}

using MakeShape = Shape(std::string, const std::vector<Coordinate>&);

Shape parse_shape(const std::string& entry, MakeShape* make) {
  const size_t colon = entry.rfind(':');
  g_autofree char* name = g_strstrip(g_strndup(entry.c_str(), colon == std::string::npos ? 0 : colon));
  if ((make != make_area && *name == '\0') || !g_utf8_validate(name, -1, nullptr))
    throw Error("it must start with a name and a colon");
  g_auto(GStrv) words = g_strsplit(entry.c_str() + (colon + 1), ",", 0);
  std::vector<Coordinate> coordinates;
  for (char** word = words; *word; ++word) coordinates.push_back(parse_coordinate(*word));
  return make(*name == '\0' ? entry : name, coordinates);
}

// Cuts the segment to the frame along each axis in turn.
bool meets_frame(Point from, Point to, Point size) {
  float first = 0;
  float last = 1;
  for (const auto axis : {&Point::x, &Point::y}) {
    const float length = to.*axis - from.*axis;
    if (length == 0 && (from.*axis < 0 || from.*axis > size.*axis)) return false;
    if (length == 0) continue;
    const auto [enters, leaves] = std::minmax({-(from.*axis) / length, (size.*axis - from.*axis) / length});
    first = std::max(first, enters);
    last = std::min(last, leaves);
  }
  return first <= last;
}

std::vector<Shape> parse_shapes(const std::string& text, const char* kind, MakeShape* make) {
  std::vector<Shape> shapes;
  g_auto(GStrv) entries = g_strsplit(text.c_str(), ";", 0);
  for (char** entry = entries; *entry; ++entry) {
    if (*g_strstrip(*entry) == '\0') continue;
    try {
      Shape shape = parse_shape(*entry, make);
      if (std::any_of(shapes.begin(), shapes.end(),
                      [&](const Shape& other) { return other.name == shape.name; })) {
        throw Error("its name is used twice");
      }
      shapes.push_back(std::move(shape));
    } catch (const Error& error) {
      throw Error(fmt::format("{} \"{}\": {}", kind, *entry, error.what()));
    }
  }
  return shapes;
}

}  // namespace

Shape Shape::placed(int width, int height) const {
  const Point size{static_cast<float>(width), static_cast<float>(height)};
  Shape result{name, points};
  for (size_t i = 0; i < shares.size(); ++i)
    result.points[i] = {points[i].x + shares[i].x * size.x, points[i].y + shares[i].y * size.y};
  bool meets = result.contains({size.x / 2, size.y / 2});
  for (size_t i = 0; i < points.size(); ++i)
    meets |= meets_frame(result.points[i], result.points[(i + 1) % points.size()], size);
  if (!meets)
    throw Error(fmt::format("\"{}\" lies wholly outside the frame, which is {}x{}", name, width, height));
  return result;
}

Box Shape::bounds() const {
  Box box{points.at(0).x, points[0].y};
  for (const Point point : points) box = hull(box, {point.x, point.y});
  return box;
}

bool Shape::contains(Point point) const {
  bool inside = false;
  Point from = points.back();
  for (const Point to : points) {
    const bool spans = (from.y > point.y) != (to.y > point.y);
    if (spans && point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y)) inside = !inside;
    from = to;
  }
  return inside && points.size() > 2;
}

float Shape::distance_from_edge(Point point) const {
  float least = INFINITY;
  Point from = points.back();
  for (const Point to : points) {
    const Point edge{to.x - from.x, to.y - from.y};
    const float along = std::clamp(((point.x - from.x) * edge.x + (point.y - from.y) * edge.y) /
                                       (edge.x * edge.x + edge.y * edge.y + 1e-6F),
                                   0.F, 1.F);
    least = std::min(least, std::hypot(from.x + along * edge.x - point.x, from.y + along * edge.y - point.y));
    from = to;
  }
  return least;
}

Coordinate parse_coordinate(std::string text) {
  char* end = nullptr;
  const double number = g_ascii_strtod(g_strstrip(text.data()), &end);
  const bool share = std::string_view(end) == "%";
  if (end == text.data() || (*end != '\0' && !share) || !(std::abs(number) <= kLargestCoordinate))
    throw Error(fmt::format("\"{}\" is not a coordinate", text.c_str()));
  return share ? Coordinate{0, static_cast<float>(number / 100)} : Coordinate{static_cast<float>(number)};
}

Shape make_line(std::string name, const std::vector<Coordinate>& coordinates) {
  Shape line = make_shape(std::move(name), coordinates);
  if (line.points.size() != 2 ||
      (line.points[0] == line.points[1] && (line.shares.empty() || line.shares[0] == line.shares[1])))
    throw Error("it needs two different points, as name:x1,y1,x2,y2");
  return line;
}

Shape make_zone(std::string name, const std::vector<Coordinate>& coordinates) {
  Shape zone = make_shape(std::move(name), coordinates);
  if (zone.points.size() < 3) throw Error("it needs at least three points, as name:x,y,x,y,x,y");
  return zone;
}

std::vector<Shape> parse_lines(const std::string& text) { return parse_shapes(text, "line", make_line); }
std::vector<Shape> parse_zones(const std::string& text) { return parse_shapes(text, "zone", make_zone); }
std::vector<Shape> parse_areas(const std::string& text) { return parse_shapes(text, "area", make_area); }

}  // namespace subcat
