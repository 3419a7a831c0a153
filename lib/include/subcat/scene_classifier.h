#pragma once

#include <memory>

#include "subcat/detection.h"
#include "subcat/image.h"
#include "subcat/scene_model.h"

namespace subcat {

class SceneDescriptor;

/// What one frame says, before any smoothing.
struct SUBCAT_API SceneReading {
  std::shared_ptr<const SceneModel> model;
  /// In the order of the model's labels. All are equal for a flat frame, or one unlike any training picture.
  std::vector<SceneScore> scores;
  std::vector<float> thumbnail;  ///< Of unit length and zero mean, or all zero; for finding cuts.

  /// The best label if its confidence reaches the model's threshold, and the scores best first.
  Scene decide() const;
};

/// Keeps the `count` best scores; 0 keeps all.
SUBCAT_API void keep_top(Scene& scene, int count);

/// Thread-safe.
class SUBCAT_API SceneClassifier {
 public:
  explicit SceneClassifier(std::shared_ptr<const SceneModel> model);

  bool needs_color() const { return model_->features.color; }

  /// Flat borders, as around letterboxed video, are ignored. Throws Error for an empty frame.
  SceneReading read(const FrameView& frame) const;

 private:
  std::shared_ptr<const SceneModel> model_;
  std::shared_ptr<const SceneDescriptor> descriptor_;
};

}  // namespace subcat
