// What the templates must say about each cell of a crop.
#pragma once

#include <span>
#include <vector>

#include "subcat/dataset.h"
#include "train/net/crop.h"

namespace subcat::train {

/// A subcategory's outputs: its score, the box's shift in cells, and the logarithm of its width and height
/// over kUsualCells.
inline constexpr int kTemplateOutputs = 5;
inline constexpr float kUsualCells = 4;
/// The share of an object that a crop must show for it to be a positive.
inline constexpr float kLeastVisible = 0.5F;

/// The root of the area, which is what decides the level on which an object is found.
inline float size_of(const Box& box) { return std::sqrt(box.area()); }

struct Target {
  enum class Kind {
    kWanted,
    kUnsure,  ///< Its middle is neither a positive nor a negative.
    kAvoided  ///< The same for all of it.
  };
  int label = 0;
  Kind kind = Kind::kWanted;
  Box box;          ///< In cells of the crop.
  int cluster = 0;  ///< The subcategory that it starts in.
};

struct CropTruth {
  int cells = 0;  ///< Along a side.
  std::vector<Target> targets;
  bool has_background = true;             ///< False if there may be unlabelled objects.
  cv::Size pixels{INT16_MAX, INT16_MAX};  ///< Of a crop that ends early.
  float background_weight = 1;
};

/// The sizes, in pixels of a level, of the objects to be found on that level.
struct SizeBand {
  float least = 0;
  float most = 0;
};

/// Adds an object as `view` shows it, unless it is far outside `band`, which makes it background there.
void add_target(CropTruth& truth, const Object& object, int label, int cluster, const CropView& view,
                SizeBand band);

/// A head's output on one map of a crop.
struct HeadMap {
  int cell_size = 0;
  std::span<float> cells;
};

struct DetectionLoss {
  int labels = 1;
  int subcategories = 1;  ///< Of each label.
  /// Whether a positive goes to the subcategory that fits it best, and not to its cluster.
  bool latent = false;
  float box_weight = 0.7F;  ///< Beside the score's.
  /// All labels' subcategory k predicts one box, which makes a head for many labels far cheaper. It is for
  /// the loss on several maps.
  bool shared_boxes = false;

  // A template's index is label * subcategories + k.
  int templates() const { return labels * subcategories; }
  int score_output(int index) const { return shared_boxes ? index : index * kTemplateOutputs; }
  /// The box's four terms follow this output.
  int before_box(int index) const {
    return shared_boxes ? templates() + 4 * (index % subcategories) - 1 : index * kTemplateOutputs;
  }
  int outputs() const { return before_box(templates() - 1) + kTemplateOutputs; }

  // These replace the outputs, with which each cell's values begin, by their gradients, and return the loss.

  /// On one map of net::kCellSize, where the middle of each object is positive.
  float operator()(const CropTruth& truth, std::span<float> cells) const;
  /// On several, where each object gets the cells that predict it best.
  float operator()(const CropTruth& truth, std::span<const HeadMap> maps) const;
};

}  // namespace subcat::train
