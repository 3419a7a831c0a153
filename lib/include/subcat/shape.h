#pragma once

#include <string>
#include <vector>

#include "subcat/box.h"
#include "subcat/export.h"

namespace subcat {

struct Point {
  float x = 0;
  float y = 0;
  bool operator==(const Point&) const = default;
};

/// A line of two points, or a polygon of three or more.
struct SUBCAT_API Shape {
  std::string name;
  std::vector<Point> points;
  /// Empty, or for each point the shares of the frame's sides that are added to it.
  std::vector<Point> shares;

  /// In pixels alone. Throws Error if it lies wholly outside the frame.
  Shape placed(int width, int height) const;
  // These are for a shape in pixels.
  Box bounds() const;
  bool contains(Point point) const;
  float distance_from_edge(Point point) const;
  bool operator==(const Shape&) const = default;
};

/// Pixels, plus a share of the frame's side.
struct Coordinate {
  float pixels = 0;
  float share = 0;
};

/// "320" or "50%". Throws Error for anything else.
SUBCAT_API Coordinate parse_coordinate(std::string text);

// These take x and y by turns, and throw Error unless that makes a line, or a polygon.
SUBCAT_API Shape make_line(std::string name, const std::vector<Coordinate>& coordinates);
SUBCAT_API Shape make_zone(std::string name, const std::vector<Coordinate>& coordinates);

// These throw Error, naming the bad entry. A coordinate is in pixels or, as in "50%", a share of the frame.

/// "name:x1,y1,x2,y2;..."
SUBCAT_API std::vector<Shape> parse_lines(const std::string& text);
/// "name:x,y,x,y,x,y;..."
SUBCAT_API std::vector<Shape> parse_zones(const std::string& text);
/// Polygons, or rectangles as two opposite corners, with no need of names: "x1,y1,x2,y2;x,y,x,y,x,y;..."
SUBCAT_API std::vector<Shape> parse_areas(const std::string& text);

}  // namespace subcat
