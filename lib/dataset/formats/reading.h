// What the readers share. A reader turns one file into unverified pictures whose `path` is the name as the
// file states it. It gives nothing if the file is not of its format. A bad item becomes a problem; a file
// that cannot be read at all throws Error, without the file's name.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "subcat/dataset.h"
#include "subcat/error.h"

namespace subcat::train {

using Reading = std::optional<Dataset>;

/// The label of an area that every label is to ignore.
inline constexpr const char* kEveryLabel = "";

/// Adds what `read` returns. If that throws Error, the object is still somewhere in the picture, so its
/// background is no longer safe.
template <typename Read>
void add_object(Dataset& dataset, Picture& picture, Origin origin, const Read& read) {
  try {
    picture.objects.push_back(read());
    picture.objects.back().origin = std::move(origin);
  } catch (const Error& error) {
    dataset.problems.push_back(
        {std::move(origin), std::string(error.what()) + "; left out, with the picture's background"});
    picture.use = Use::kBoxes;
  }
}

/// Points and lines. Those that lie on a box, or are grouped with one, are its keypoints, and are passed
/// over. Any other may stand for an object that has no box.
class Keypoints {
 public:
  /// `read` gives x, y, x, y and so on, or throws Error. `group` is empty for none.
  void add(const std::function<std::vector<double>()>& read, const std::string& group, Origin origin);
  void add_group_of_box(const std::string& group) { boxed_groups_.insert(group); }
  /// When the picture has all its boxes.
  void settle(Dataset& dataset, Picture& picture) const;

 private:
  struct Mark {
    std::vector<double> points;
    std::string group;
    Origin origin;
  };
  std::vector<Mark> marks_;
  std::set<std::string> boxed_groups_;
};

/// Throws Error if there is no label, or it is not UTF-8.
Object labelled(std::string label, const Box& box);

/// For formats that list boxes, each with its picture's name.
class PictureList {
 public:
  explicit PictureList(Dataset& dataset) : dataset_(dataset) {}
  /// Adds the picture if it is new. The reference holds until the next call.
  Picture& named(const std::string& name, const Origin& origin);

 private:
  Dataset& dataset_;
  std::map<std::string, size_t> indices_;
};

/// Keeps absurd numbers finite as floats; verification then finds them outside the picture.
Box box_from_corners(double left, double top, double right, double bottom);
Box box_from_corner(double left, double top, double width, double height);
Box box_from_centre(double x, double y, double width, double height);

/// The upright box round points, given as x, y, x, y and so on. Throws Error for fewer than two.
Box box_round(std::span<const double> points);

/// The upright box round `box`, or round the ellipse in it, once that is turned about its centre.
Box box_turned(const Box& box, double degrees, bool ellipse = false);

int stated_side(double value);

/// Throws Error, which calls it `what`, unless `text` is a number.
double required_number(const std::string& text, std::string_view what);

/// True, yes, or a number other than 0.
bool is_set(const std::string& text);

}  // namespace subcat::train
