// The base network's lesson: say what the teacher saw, and put a box around any labelled object.
#pragma once

#include <filesystem>

#include "teacher.h"
#include "train/net/descent.h"
#include "train/net/objective.h"
#include "train/net/picture_store.h"

namespace subcat::train {

class Imitation {
 public:
  static constexpr BatchShape kBatch{4, 6, 192};
  static constexpr Objective kObjective{.labels = 1, .subcategories = 2, .box_weight = 2, .by_size = false};

  /// `maps` is the folder that teacher_maps.py wrote. It borrows the pictures.
  Imitation(const std::vector<Picture>& pictures, const std::filesystem::path& maps);

  /// The layers, then a head with the templates and the teacher's channels, then one for the coarsest map.
  static FloatNetwork untrained_network();

  Example operator()(Random& random) const;

 private:
  const std::vector<Picture>& pictures_;
  PictureStore store_;
  Teacher teacher_;
  std::vector<int> draws_;
};

}  // namespace subcat::train
