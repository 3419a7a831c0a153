// Training and evaluation, from data sets on disk. Link with `pkg-config subcat-train`.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "subcat/error.h"
#include "subcat/evaluation.h"
#include "subcat/scene_training.h"

namespace subcat::train {

enum class Features {
  kNet,  ///< A pretrained network, fine-tuned together with the templates.
  kHog,  ///< The paper's method: a latent SVM on HOG.
};

enum class Initialization {
  kAppearance,   ///< k-means on the features.
  kAspectRatio,  ///< The DPM's: equal groups by aspect ratio, for HOG each split into left and right.
};

struct TrainingOptions {
  Features features = Features::kNet;
  std::vector<std::string> labels;  ///< Empty for all in the data.
  int subcategories = 0;            ///< K; 0 chooses by the data.
  Initialization initialization = Initialization::kAppearance;
  bool calibrate = true;  ///< Whether each subcategory gets a sigmoid of its own.
  int seed = 0;
  size_t memory_bytes = size_t{2} << 30;
  std::filesystem::path checkpoint_folder;  ///< Empty to keep none.

  // For kNet.
  float effort = 1;           ///< Multiplies the time that is spent.
  std::string base = "base";  ///< The path or name of the model whose network is tuned.

  // For kHog.
  bool root_only = false;
  int parts = 0;
  int cells = 48;       ///< The most root cells that an object covers.
  float cost = 0.007F;  ///< C, for each negative window.

  // For kNet: a YAML file of hyperparameters, as docs/recipes.md describes it, and which of its stages to
  // run.
  std::filesystem::path recipe;
  int stage = 1;
};

/// A file or folder in any format that the tool reads.
struct Data {
  std::filesystem::path path;
  std::string split;  ///< Empty for the usual one to train on, or to test on.
};

/// Several data sets to learn from at once.
struct TrainingData {
  std::vector<std::filesystem::path> datasets;
  std::vector<std::filesystem::path> positives;  ///< Only their boxes are used.
  std::vector<std::filesystem::path> negatives;  ///< Only their backgrounds are.
  std::string split;
  /// Reads one of the negatives. A caller that can decode video may give its own.
  std::function<Dataset(const std::filesystem::path&, const Split&)> load_negatives = load_backgrounds;
};

/// Training has ended with a model that finds nothing of any label.
struct SUBCAT_API UselessModel : Error {
  explicit UselessModel(Model trained);
  Model model;
};

template <typename T>
struct Result {
  T value;
  std::vector<std::string> problems;  ///< Items of the data that were left out or mended, and why.
};

// These run on the threads of the caller's oneTBB arena, and their results do not depend on how many there
// are. They throw Error if the data cannot be read, or has nothing to learn or to score.

/// Its problems also name the labels that the starting model has, and the trained one will not.
SUBCAT_API Dataset load_training_data(const TrainingData& data, const TrainingOptions& options = {});

/// Trains a mixture for each label, whose `training` holds its held-out figures. Throws UselessModel if it
/// learns none.
SUBCAT_API Model train_detector_on(const Dataset& dataset, const TrainingOptions& options = {},
                                   const ProgressCallback& callback = {});
/// Both steps at once.
SUBCAT_API Result<Model> train_detector(const Data& data, const TrainingOptions& options = {},
                                        const ProgressCallback& callback = {});

/// Once the model is saved: deletes the checkpoints in `folder`, and the folder if that empties it.
SUBCAT_API void remove_checkpoints(const std::filesystem::path& folder);

/// Refits the sigmoids, confidences and thresholds of the labels that `dataset` has boxes of.
/// Throws Error if it has none.
SUBCAT_API Model recalibrate(Model model, const Dataset& dataset, const ProgressCallback& callback = {});

/// Teaches the roots to reject what fools them in `backgrounds`, while each subcategory's mean example keeps
/// its score. `labels` are those to change; empty for all.
SUBCAT_API Model adapt(Model model, const Dataset& backgrounds, const std::vector<std::string>& labels,
                       size_t memory_bytes, const ProgressCallback& callback = {});

/// Scores the labels that the data has boxes of.
SUBCAT_API Result<std::vector<LabelScore>> evaluate_detector(const std::shared_ptr<const Model>& model,
                                                             const Data& data,
                                                             const ProgressCallback& callback = {});

/// From a folder of pictures for each label. The method is chosen by validation.
SUBCAT_API Result<SceneModel> train_scenes(const Data& data, const ProgressCallback& callback = {});

// What training has recorded in a model.

SUBCAT_API std::optional<HeldOutResult> recorded_held_out(const Mixture& mixture);

/// Why there is none, if it would be flattered.
SUBCAT_API std::optional<std::string> recorded_reason_for_no_figures(const Mixture& mixture);

/// The whole model's detections in pictures with no objects.
struct FalseAlarms {
  double per_hundred = 0;
  int pictures = 0;
  bool synthesized = false;  ///< The pictures are the bundled backgrounds.
};

SUBCAT_API std::optional<FalseAlarms> recorded_false_alarms(const Mixture& mixture);

/// Each label's record and threshold, as JSON.
SUBCAT_API std::string summarize_training(const Model& model);

/// Whether its held-out AP is no more than a lucky box or two would give.
SUBCAT_API bool finds_nothing(const Mixture& mixture);

}  // namespace subcat::train
