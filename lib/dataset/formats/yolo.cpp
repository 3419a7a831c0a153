#include "dataset/formats/text_file.h"

namespace subcat::train {
namespace {

// Each is x, y and whether it is seen: 0, 1 or 2. A polygon along the picture's edge has 0 and 1 too, but
// never 2.
bool has_flagged_keypoints(std::span<const double> v) {
  bool unlike_polygon = v.size() % 2 == 1;
  for (size_t i = 6; i < v.size(); i += 3) {
    if (v[i] != 0 && v[i] != 1 && v[i] != 2) return false;
    unlike_polygon |= v[i] == 2 || i > 12;
  }
  return v.size() % 3 == 1 && unlike_polygon;
}

// As a polygon, its second corner would lie far from all the others.
bool may_have_plain_keypoints(std::span<const double> v) {
  const Box box = box_from_centre(v[0], v[1], 1.1 * v[2], 1.1 * v[3]);
  const auto inside = [&](size_t i) {
    return v[i] >= box.x && v[i] <= box.right() && v[i + 1] >= box.y && v[i + 1] <= box.bottom();
  };
  for (size_t i = 4; i < v.size(); i += 2) {
    if (!inside(i) && (v[i] != 0 || v[i + 1] != 0)) return false;
  }
  return !inside(2);
}

Box yolo_box(std::span<const double> v, size_t keypoint_values) {
  if (v.size() < 4) throw Error("expected a class and a box or a polygon");
  const Box box = box_from_centre(v[0], v[1], v[2], v[3]);
  // One more number is a confidence or a track's id.
  if (v.size() == 5 && (v[4] < 0 || (v[4] > 1 && v[4] != std::floor(v[4]))))
    throw Error("its sixth number may be an angle; export oriented boxes as four corners");
  if (v.size() <= 5 || (keypoint_values > 0 && v.size() >= 4 + keypoint_values) || has_flagged_keypoints(v))
    return box;
  const auto points = v.first(v.size() / 2 * 2);
  if (may_have_plain_keypoints(points))
    throw Error("it may be a polygon, or a box with keypoints; state kpt_shape in data.yaml");
  return box_round(points);
}

}  // namespace

Reading read_yolo_labels(const TextFile& file) {
  Dataset dataset = file.own_picture([&](const TextFile::Row& row) {
    const std::vector<double> v = numbers_in(row.words);
    const Box box = yolo_box(std::span(v).subspan(1), file.classes.keypoint_values);
    // Pixels could mean a centre or a corner, and a size or another corner.
    if (std::max(box.right(), box.bottom()) > 2)
      throw Error("it is in pixels, but YOLO's coordinates are shares of the picture, from 0 to 1");
    return Object{file.classes.label(v[0]), box};
  });
  dataset.pictures[0].normalized = true;
  return dataset;
}

}  // namespace subcat::train
