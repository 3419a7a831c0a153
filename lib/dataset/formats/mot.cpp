// Frame, track, left, top, width, height, whether it counts, class. Frames, pixels and classes count from 1.
#include "dataset/formats/text_file.h"
#include "io/text.h"

namespace subcat::train {
namespace {

Object mot_object(const std::vector<double>& v, const ClassList& classes) {
  static const ClassList usual{{"person", "person on vehicle", "car", "bicycle", "motorbike",
                                "non motorized vehicle", "static person", "distractor", "occluder",
                                "occluder on the ground", "occluder full", "reflection", "crowd"}};
  // The first challenge has places in the world where later ones have the class.
  const double number = (v.size() == 8 || v.size() == 9) && v[7] > 0 ? v[7] - 1 : 0;
  Object object{(classes.names.empty() ? usual : classes).label(number),
                box_from_corner(v[2] - 1, v[3] - 1, v[4], v[5]), v.size() > 6 && v[6] == 0};
  // What does not count in the challenge may look like a person.
  if (classes.names.empty() && object.difficult) object.label = kEveryLabel;
  return object;
}

}  // namespace

Reading read_mot(const TextFile& file) {
  const bool is_truth = folded(file.path.stem().string()) == "gt";
  if (!is_truth || file.rows.empty() || file.rows.back().words.size() < 6) return {};
  return file.numbered_frames("img1", [&](const TextFile::Row& row) {
    if (row.words.size() < 6) throw Error("expected a frame, a track and a box");
    return mot_object(numbers_in(row.words), file.classes);
  });
}

}  // namespace subcat::train
