#pragma once

#include <map>
#include <optional>

#include "train/net/composition.h"
#include "train/net/picture_store.h"
#include "train/net/tuning_plan.h"

namespace subcat::train {

/// The subcategory that each box starts in; 0 for those not listed.
using Clusters = std::map<const Object*, int>;

/// How often each thing is done to a crop.
struct Chances {
  float background = 0.17F;
  float on_object = 0.7F;
  float shrunk = 0.2F;
  float tilted = 0.4F;
  float pasted = 0.8F;
  float blended = 0.3F;
  float degraded = 0.2F;
  float most_degrees = 12;  ///< Of a tilt.
};

/// Draws training crops from a data set. It borrows all that it is given.
class Lesson {
 public:
  struct Material {
    const Dataset& dataset;
    const std::vector<std::string>& labels;
    const PictureStore& store;
    const TuningPlan& plan;
    const Clusters& clusters;
    std::span<const cv::Mat> backgrounds;  ///< RGB pictures with none of the objects.
    int side = 0;
    Chances chances;
  };

  /// A picture is drawn in proportion to its weight, which may be 0. Some box must have a weight.
  Lesson(const Material& material, const std::vector<float>& weights);

  LabelledCrop draw(Random& random) const;

 private:
  struct Subject {
    int picture = 0;
    std::optional<Box> box;  // Or else anything in the picture.
  };
  float scale_for(const Subject& subject, Random& random) const;
  LabelledCrop from_picture(int side, Random& random) const;
  LabelledCrop from_pictures(Random& random) const;
  cv::Mat from_backgrounds(Random& random) const;

  Material material_;
  std::vector<Subject> objects_;
  std::vector<double> object_odds_, picture_odds_;  // Running sums.
};

}  // namespace subcat::train
