#pragma once

#include <map>
#include <optional>

#include "train/net/augmentation.h"
#include "train/net/composition.h"
#include "train/net/copy_paste.h"
#include "train/net/picture_store.h"
#include "train/net/training_plan.h"

namespace subcat::train {

/// The subcategory that each box starts in; 0 for those not listed.
using Clusters = std::map<const Object*, int>;

/// Draws training crops from a data set. It borrows all that it is given.
class CropSampler {
 public:
  struct Material {
    const Dataset& dataset;
    const std::vector<std::string>& labels;
    const PictureStore& store;
    const TrainingPlan& plan;
    const Clusters& clusters;
    std::span<const cv::Mat> backgrounds;  ///< RGB pictures with none of the objects.
    int side = 0;
    Augmentation augmentation;
    double label_balance = 0.8;
  };

  /// A picture is drawn in proportion to its weight, which may be 0. Some box must have a weight.
  CropSampler(const Material& material, const std::vector<float>& weights);

  LabelledCrop draw(Random& random) const;

 private:
  struct Subject {
    int picture = 0;
    std::optional<Box> box;  // Or else anything in the picture.
  };
  float scale_for(const Subject& subject, float room, Random& random) const;
  LabelledCrop from_picture(cv::Size kept, float room, Random& random) const;
  LabelledCrop tiled(Random& random) const;
  LabelledCrop from_pictures(Random& random) const;
  cv::Mat from_backgrounds(Random& random) const;

  Material material_;
  std::optional<CopyPaste> copy_paste_;
  std::vector<Subject> objects_;
  std::vector<double> object_odds_, picture_odds_;  // Running sums.
};

}  // namespace subcat::train
