#include "dataset/formats/reading.h"

#include <fmt/core.h>
#include <glib.h>

#include <numbers>

#include "io/text.h"

namespace subcat::train {

Object labelled(std::string label, const Box& box) {
  if (label.empty()) throw Error("the object has no name");
  if (!g_utf8_validate(label.c_str(), -1, nullptr))
    throw Error("its name is not UTF-8, and the file declares no other encoding");
  return {std::move(label), box};
}

void Keypoints::add(const std::function<std::vector<double>()>& read, const std::string& group,
                    Origin origin) {
  Mark& mark = marks_.emplace_back(Mark{{}, group, std::move(origin)});
  try {
    mark.points = read();
  } catch (const Error&) {
    mark.points.clear();  // It then lies on no box.
  }
}

void Keypoints::settle(Dataset& dataset, Picture& picture) const {
  constexpr double kReach = 0.6;  // From a box's centre, in its sizes.
  const auto boxes = std::span(picture.objects).first(std::min(picture.objects.size(), kMaxBoxesPerPicture));
  for (const Mark& mark : marks_) {
    const auto holds_it = [&](const Object& object) {
      const Box& box = object.box;
      bool inside = mark.points.size() >= 2;
      for (size_t i = 0; inside && i + 1 < mark.points.size(); i += 2) {
        inside = std::abs(mark.points[i] - box.center_x()) <= kReach * std::abs(box.width) &&
                 std::abs(mark.points[i + 1] - box.center_y()) <= kReach * std::abs(box.height);
      }
      return inside;
    };
    if ((!mark.group.empty() && boxed_groups_.contains(mark.group)) || std::ranges::any_of(boxes, holds_it))
      continue;
    add_object(dataset, picture, mark.origin,
               []() -> Object { throw Error("a point or a line is not a box, and lies on none"); });
  }
}

Picture& PictureList::named(const std::string& name, const Origin& origin) {
  const auto [entry, is_new] = indices_.emplace(name, dataset_.pictures.size());
  if (is_new) dataset_.pictures.push_back({.path = name, .origin = origin});
  return dataset_.pictures[entry->second];
}

Box box_from_corners(double left, double top, double right, double bottom) {
  const auto tame = [](double value) { return static_cast<float>(std::fmax(std::fmin(value, 1e7), -1e7)); };
  return {tame(left), tame(top), tame(right - left), tame(bottom - top)};
}

Box box_from_corner(double left, double top, double width, double height) {
  return box_from_corners(left, top, left + width, top + height);
}

Box box_from_centre(double x, double y, double width, double height) {
  return box_from_corner(x - width / 2, y - height / 2, width, height);
}

Box box_round(std::span<const double> points) {
  if (points.size() < 4 || points.size() % 2 != 0) throw Error("the shape has too few points to make a box");
  std::array<double, 2> low = {points[0], points[1]};
  std::array<double, 2> high = low;
  for (size_t i = 0; i < points.size(); ++i) {
    low.at(i % 2) = std::min(low.at(i % 2), points[i]);
    high.at(i % 2) = std::max(high.at(i % 2), points[i]);
  }
  return box_from_corners(low[0], low[1], high[0], high[1]);
}

Box box_turned(const Box& box, double degrees, bool ellipse) {
  if (degrees == 0) return box;
  const double cosine = std::abs(std::cos(degrees / 180 * std::numbers::pi));
  const double sine = std::abs(std::sin(degrees / 180 * std::numbers::pi));
  const auto extent = [&](double along, double across) {
    return ellipse ? std::hypot(cosine * along, sine * across) : cosine * along + sine * across;
  };
  return box_from_centre(box.center_x(), box.center_y(), extent(box.width, box.height),
                         extent(box.height, box.width));
}

int stated_side(double value) { return static_cast<int>(std::lround(std::clamp(value, 0.0, 1e7))); }

double required_number(const std::string& text, std::string_view what) {
  if (const auto number = parse_number(text)) return *number;
  if (text.empty()) throw Error(fmt::format("the box has no {}", what));
  throw Error(fmt::format(
      "{} is \"{}\", which {}", what, text,
      parse_number(text + "0") ? "may have a decimal comma, or one between thousands" : "is not a number"));
}

bool is_set(const std::string& text) {
  const std::string word = folded(text);
  return word == "true" || word == "yes" || parse_number(text).value_or(0) != 0;
}

}  // namespace subcat::train
