#pragma once

#include "kernels/matrix.h"
#include "subcat/gist.h"
#include "subcat/scene_model.h"

namespace subcat {

/// The picture without flat black borders, stretched to a square. Stretching makes the result independent of
/// the frame's shape.
SUBCAT_API Image scene_square(const ImageView& image, int side);

/// A frame as the features take it.
struct SceneView {
  Image square;    ///< As scene_square gives it.
  RgbImage color;  ///< The same for the network, if there is one.
};

struct HogPatches {
  RowMatrix patches;       ///< One a row: 2 x 2 cells, at 4- and at 8-pixel cells.
  std::vector<int> bands;  ///< Which third of the picture each lies in, from the top.
};

SUBCAT_API HogPatches hog_patches(const ImageView& square);

/// The one feature path of training and classification. Thread-safe.
class SUBCAT_API SceneDescriptor {
 public:
  explicit SceneDescriptor(SceneFeatures features);

  const SceneFeatures& features() const { return features_; }
  SceneView view(const FrameView& frame) const;
  Eigen::VectorXf describe(const SceneView& view) const;

 private:
  void encode_patches(const ImageView& square, float* out) const;

  SceneFeatures features_;
  Gist gist_;
};

}  // namespace subcat
