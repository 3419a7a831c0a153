// Training and evaluation, from data sets on disk. Link with `pkg-config subcat-train`.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "subcat/model.h"
#include "subcat/progress.h"
#include "subcat/scene_model.h"

namespace subcat::train {

enum class Features {
  kNet,  ///< A small network, tuned together with the templates.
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
};

/// A file or folder in any format that the tool reads.
struct Data {
  std::filesystem::path path;
  std::string split;  ///< Empty for the usual one to train on, or to test on.
};

template <typename T>
struct Result {
  T value;
  std::vector<std::string> problems;  ///< Items of the data that were left out or mended, and why.
};

/// Figures are in percent; precision and recall are at the label's operating point.
struct LabelScore {
  std::string label;
  int objects = 0;
  double average_precision = 0;
  double precision = 0;
  double recall = 0;
};

// These run on the threads of the caller's oneTBB arena, and their results do not depend on how many there
// are. They throw Error if the data cannot be read, or has nothing to learn or to score.

SUBCAT_API Result<Model> train_detector(const Data& data, const TrainingOptions& options = {},
                                        const ProgressCallback& callback = {});

/// Scores the labels that the data has boxes of.
SUBCAT_API Result<std::vector<LabelScore>> evaluate_detector(const std::shared_ptr<const Model>& model,
                                                             const Data& data,
                                                             const ProgressCallback& callback = {});

/// From a folder of pictures for each label. The method is chosen by validation.
SUBCAT_API Result<SceneModel> train_scenes(const Data& data, const ProgressCallback& callback = {});

}  // namespace subcat::train
