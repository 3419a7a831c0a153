// Each reader turns one file's bytes into unverified pictures whose `path` is the name as the file states it.
// A bad item becomes a problem; a file that cannot be read at all throws Error, without the file's name.
#pragma once

#include <string_view>

#include "train/data/dataset.h"

namespace subcat::train {

/// VOC or imglab, by the root element. Other XML gives a data set with no format.
Dataset read_xml(std::string_view bytes, const std::filesystem::path& file);

/// Other JSON gives a data set with no format.
Dataset read_coco(std::string_view bytes, const std::filesystem::path& file);

/// One picture's boxes or polygons. Without `names`, class numbers are the labels.
Dataset read_yolo_labels(std::string_view bytes, const std::filesystem::path& file,
                         const std::vector<std::string>& names);

/// An object that cannot be read is still somewhere in the picture, so its background is no longer safe.
inline void reject_object(Dataset& dataset, Picture& picture, Origin origin, const std::string& cause) {
  dataset.problems.push_back({std::move(origin), cause + "; left out, with the picture's background"});
  picture.use = Use::kBoxes;
}

/// Keeps absurd numbers finite as floats; verification then finds them outside the picture.
inline Box box_from_corners(double left, double top, double right, double bottom) {
  const auto tame = [](double value) { return static_cast<float>(std::clamp(value, -1e7, 1e7)); };
  return {tame(left), tame(top), tame(right - left), tame(bottom - top)};
}

inline int stated_side(double value) { return static_cast<int>(std::lround(std::clamp(value, 0.0, 1e7))); }

}  // namespace subcat::train
