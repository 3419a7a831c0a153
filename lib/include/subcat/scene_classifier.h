#pragma once

#include <memory>

#include "subcat/detection.h"
#include "subcat/image.h"
#include "subcat/scene_model.h"
#include "subcat/shape.h"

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

/// The rectangle round the areas; the whole frame if there are none. Throws Error if one is outside it.
SUBCAT_API FrameView region_of(const FrameView& frame, const std::vector<Shape>& areas);

/// Thread-safe.
class SUBCAT_API SceneClassifier {
 public:
  /// `region` takes the place of the model's own. Throws Error if it is not text for parse_areas().
  explicit SceneClassifier(std::shared_ptr<const SceneModel> model, const std::string& region = {});

  bool needs_color() const { return model_->features.color; }

  /// Flat borders, as around letterboxed video, are ignored. Throws Error for an empty frame.
  SceneReading read(const FrameView& frame) const;
  /// Reads what is inside the object's box, and puts the decision on the object.
  void classify(const FrameView& frame, Detection& object) const;

 private:
  SceneReading read_whole(const FrameView& frame) const;

  std::vector<Shape> region_;
  std::shared_ptr<const SceneModel> model_;
  std::shared_ptr<const SceneDescriptor> descriptor_;
};

}  // namespace subcat
