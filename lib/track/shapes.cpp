#include <fmt/core.h>
#include <glib.h>

#include <algorithm>

#include "subcat/counter.h"
#include "subcat/error.h"

namespace subcat {
namespace {

constexpr double kLargestCoordinate = 1e6;

Shape parse_shape(const std::string& entry) {
  const size_t colon = entry.rfind(':');
  g_autofree char* name = g_strstrip(g_strndup(entry.c_str(), colon == std::string::npos ? 0 : colon));
  if (*name == '\0' || !g_utf8_validate(name, -1, nullptr))
    throw Error("it must start with a name and a colon");
  g_auto(GStrv) words = g_strsplit(entry.c_str() + colon + 1, ",", 0);
  std::vector<float> numbers;
  for (char** word = words; *word; ++word) {
    char* end = nullptr;
    const double number = g_ascii_strtod(g_strstrip(*word), &end);
    if (end == *word || *end != '\0' || !(std::abs(number) <= kLargestCoordinate)) {
      throw Error(fmt::format("\"{}\" is not a coordinate", *word));
    }
    numbers.push_back(static_cast<float>(number));
  }
  if (numbers.size() % 2 != 0) throw Error("an x has no y");
  Shape shape{name};
  for (size_t i = 0; i < numbers.size(); i += 2) shape.points.push_back({numbers[i], numbers[i + 1]});
  return shape;
}

std::vector<Shape> parse_shapes(const std::string& text, const char* kind, void (*check)(const Shape&)) {
  std::vector<Shape> shapes;
  g_auto(GStrv) entries = g_strsplit(text.c_str(), ";", 0);
  for (char** entry = entries; *entry; ++entry) {
    if (*g_strstrip(*entry) == '\0') continue;
    try {
      Shape shape = parse_shape(*entry);
      check(shape);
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

std::vector<Shape> parse_lines(const std::string& text) {
  return parse_shapes(text, "line", [](const Shape& line) {
    if (line.points.size() != 2 || line.points[0] == line.points[1]) {
      throw Error("it needs two different points, as name:x1,y1,x2,y2");
    }
  });
}

std::vector<Shape> parse_zones(const std::string& text) {
  return parse_shapes(text, "zone", [](const Shape& zone) {
    if (zone.points.size() < 3) throw Error("it needs at least three points, as name:x,y,x,y,x,y");
  });
}

}  // namespace subcat
