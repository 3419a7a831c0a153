// Left, top, width, height, whether it counts, class, truncation, occlusion. A video's rows begin with a
// frame and a track.
#include <fmt/core.h>

#include "dataset/formats/text_file.h"
#include "io/text.h"

namespace subcat::train {
namespace {

constexpr size_t kVisDroneValues = 8;

const ClassList& visdrone_classes() {
  static const ClassList classes{{"pedestrian", "people", "bicycle", "car", "van", "truck", "tricycle",
                                  "awning-tricycle", "bus", "motor"}};
  return classes;
}

// `leading` values come before the box.
bool is_visdrone(const TextFile::Row& row, size_t leading) {
  if (row.words.size() != leading + kVisDroneValues || !are_numbers(row.words)) return false;
  const std::vector<double> v = numbers_in(std::span(row.words).subspan(leading));
  const auto is_one_of = [](double value, int count) {
    return value >= 0 && value < count && value == std::floor(value);
  };
  return v[2] > 1 && v[3] > 1 && is_one_of(v[4], 2) && is_one_of(v[5], 12) && is_one_of(v[6], 3) &&
         is_one_of(v[7], 3);
}

Object visdrone_object(const TextFile::Row& row, size_t leading) {
  if (row.words.size() != leading + kVisDroneValues)
    throw Error("expected a box, a score, a class and two flags");
  const std::vector<double> v = numbers_in(std::span(row.words).subspan(leading));
  const Box box = box_from_corner(v[0], v[1], v[2], v[3]);
  // The first class marks areas to ignore, and the last is "others".
  if (v[5] == 0 || v[5] == 11) return {.label = kEveryLabel, .box = box, .crowd = true};
  return {visdrone_classes().label(v[5] - 1), box, v[4] == 0};
}

}  // namespace

Reading read_visdrone(const TextFile& file) {
  if (std::ranges::none_of(file.rows, [](const TextFile::Row& row) { return is_visdrone(row, 0); }))
    return {};
  Dataset dataset = file.own_picture([](const TextFile::Row& row) { return visdrone_object(row, 0); });
  dataset.classes = visdrone_classes().numbered();
  return dataset;
}

Reading read_visdrone_video(const TextFile& file) {
  constexpr size_t kLeading = 2;
  if (std::ranges::none_of(file.rows, [](const TextFile::Row& row) { return is_visdrone(row, kLeading); }))
    return {};
  Dataset dataset = file.numbered_frames(
      file.path.stem(), [](const TextFile::Row& row) { return visdrone_object(row, kLeading); });
  dataset.classes = visdrone_classes().numbered();
  return dataset;
}

}  // namespace subcat::train
