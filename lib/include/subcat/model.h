#pragma once

#include <array>
#include <cmath>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "subcat/backend.h"
#include "subcat/filter.h"
#include "subcat/hog.h"

namespace subcat {

inline constexpr int kMaxLabels = 1000;
inline constexpr int kMaxSubcategories = 200;
inline constexpr int kMaxRootSide = 32;  ///< In cells.
inline constexpr int kMaxParts = 16;
inline constexpr int kMaxPartShift = 3;  ///< In fine cells, along each axis.

/// Equation 5: 1 / (1 + exp(a s + b)). It increases, as a < 0.
struct Sigmoid {
  float a = -1;
  float b = 0;

  float operator()(float score) const { return 1 / (1 + std::exp(a * score + b)); }
  bool operator==(const Sigmoid&) const = default;
};

/// The price of moving a part by d fine cells along one axis.
struct ShiftCost {
  float quadratic = 0;
  float linear = 0;

  float operator()(int d) const {
    return (quadratic * static_cast<float>(d) + linear) * static_cast<float>(d);
  }
  bool operator==(const ShiftCost&) const = default;
};

struct Part {
  Filter filter;
  Cell anchor;  ///< Its resting place, in fine cells from the window's corner.
  ShiftCost cost_x;
  ShiftCost cost_y;
  bool operator==(const Part&) const = default;
};

/// Predicts one of: the box's shift in x and y, as shares of its size, and the logarithm of its growth in
/// width and height.
struct BoxRegressor {
  Filter root;                     ///< Empty if only the bias applies.
  std::vector<float> part_shifts;  ///< A weight for dx and one for dy of each part, or none.
  float bias = 0;
  bool operator==(const BoxRegressor&) const = default;
};

inline constexpr int kSketchChannels = 8;
inline constexpr int kMaxSketchValue = 63;

/// The largest weight of a sketch with `rows` rows, at which a column's products still add up in 16 bits.
constexpr int max_sketch_weight(int rows) {
  return std::min(INT16_MAX / (2 * kMaxSketchValue * rows), INT8_MAX);
}

/// Reduces a cell to one value: its response to `weights`, a single cell, plus `offset`, rounded and clamped
/// to 0..kMaxSketchValue.
struct SketchChannel {
  Filter weights;
  float offset = 0;
  bool operator==(const SketchChannel&) const = default;
};

/// A cheap likeness of a gate, over the mixture's sketch channels. Windows must exceed `threshold` to reach
/// the gate.
struct Sketch {
  std::vector<int8_t> weights;  ///< By row, column and channel.
  int32_t threshold = 0;
  bool operator==(const Sketch&) const = default;
};

/// One component of a mixture. A window scores root + fine + parts + bias (equation 4).
struct SUBCAT_API Subcategory {
  /// A root-sized template trained to stand alone. Only windows where it exceeds `gate_threshold` are scored.
  /// Without one, the root is scored at every window, and its peaks are the candidates.
  Filter gate;
  float gate_threshold = 0;
  Sketch sketch;

  Filter root;
  Filter fine;  ///< Rigid, at twice the root's resolution. Empty in root-only and part models.
  std::vector<Part> parts;
  float bias = 0;

  float object_columns =
      0;  ///< The object's size in root cells. It is centred in the window, and may exceed it.
  float object_rows = 0;
  std::array<BoxRegressor, 4> regressors;
  Sigmoid sigmoid;   ///< From score to expected IoU with an object.
  Filter prototype;  ///< The mean root features of its examples. Adaptation keeps their score.
  int examples = 0;  ///< Training boxes that chose it.

  /// The sketch is left out, as its channels are not symmetric. Throws as Filter::mirrored does.
  Subcategory mirrored(const FeatureTraits& features = hog_extractor()->traits()) const;
  bool operator==(const Subcategory&) const = default;
};

/// The detector of one label: its subcategories, their calibration, and the backend that runs them.
struct Mixture {
  std::string label;
  std::vector<Subcategory> subcategories;
  std::vector<SketchChannel> sketch_channels;  ///< kSketchChannels, or none if gates see every window.
  float score_floor = -1;                      ///< Windows that score less are not candidates.
  /// How much the other subcategories that fire on an object add to its evidence.
  float support_weight = 0;
  Sigmoid confidence;      ///< From the strength of the evidence to the probability of being right.
  float bend = 0;          ///< The strength is log(evidence) + bend * evidence.
  float threshold = 0.5F;  ///< The operating point, on confidence.
  /// Scales the default minimum height; below 1 if the training objects were smaller than that.
  float min_height_factor = 1;
  std::string training = "{}";  ///< A JSON object that says how it was trained.
  SharedExtractor extractor;    ///< With hog_backend(), the features that its templates apply to.
  float least_size = 0;  ///< Of the objects that it learned, in pixels of a level; 0 if that is not known.
  SharedBackend backend;
  bool operator==(const Mixture&) const = default;

  float strength_of(float evidence) const { return std::log(evidence) + bend * evidence; }
  float confidence_of(float evidence) const { return confidence(strength_of(evidence)); }
};

struct SUBCAT_API Model {
  std::vector<Mixture> mixtures;

  std::vector<std::string> labels() const;
  /// Throws Error, listing the labels there are, if `label` is not among them.
  int index_of(const std::string& label) const;
  /// The operating point of the label with this index.
  float threshold_of(int label) const { return mixtures.at(label).threshold; }
  bool needs_color() const;
  bool operator==(const Model&) const = default;
};

/// Throws Error with the cause unless every value is one that the detector can run safely.
SUBCAT_API void validate(const Model& model);

/// Opens a detector by path or, if it is bundled, by name. Callers share one copy of an unchanged file.
/// Throws Error, naming the file and the cause, unless the whole file is valid.
SUBCAT_API std::shared_ptr<const Model> load_model(const std::string& name_or_path);

/// The name of the bundled model that is best at all these labels together; "person" for none.
SUBCAT_API std::string bundled_model_for(const std::vector<std::string>& labels);

/// Whether the file is a scene model. Throws Error if it is no model at all.
SUBCAT_API bool is_scene_model(const std::string& name_or_path);

/// An existing file is itself. A bare name is looked up in $SUBCAT_MODEL_PATH, then among the installed
/// models.
SUBCAT_API std::filesystem::path find_model(const std::string& name_or_path);

/// Replaces `path` atomically.
SUBCAT_API void save_model(const Model& model, const std::filesystem::path& path);

}  // namespace subcat
