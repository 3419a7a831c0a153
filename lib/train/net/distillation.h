#pragma once

#include <filesystem>

#include "train/net/composition.h"

namespace subcat::train {

/// Feature distillation: a map learns to predict what a large teacher network saw in each training picture.
class Distillation {
 public:
  static constexpr int kChannels = 128;

  /// `maps` is the folder that models/teachers/dinov2_maps.py wrote.
  Distillation(const std::vector<Picture>& pictures, const std::filesystem::path& maps);

  /// Each cell's values should be the teacher's. Replaces them by their
  /// gradients, and returns the loss.
  float loss(std::span<const Piece> pieces, const CropTruth& crop, int cell_size, std::span<float> cells,
             float weight) const;

 private:
  struct Map {
    int columns = 0;
    int rows = 0;
    std::string bytes;

    void subtract_from(std::span<float> values, float x_share, float y_share) const;
  };

  std::vector<Map> maps_;
};

}  // namespace subcat::train
