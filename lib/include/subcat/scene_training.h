// Training and measuring scene classifiers. Link with `pkg-config subcat-train`.
#pragma once

#include <optional>

#include "subcat/dataset.h"
#include "subcat/progress.h"
#include "subcat/scene_classifier.h"

namespace subcat::train {

struct ScenePicture {
  std::filesystem::path path;
  std::vector<int> labels;  ///< Several if its category is in several groups.
  std::string fine_label;   ///< May be empty.
  int side = 0;             ///< The root of its area.
  Likeness likeness;
  int take = -1;  ///< The same for neighbouring pictures that must be held out together; else -1.
};

struct SceneSet {
  std::vector<std::string> labels;  ///< Sorted; each has a picture.
  std::vector<ScenePicture> pictures;
  std::vector<Problem> problems;
};

/// Gives some frames of a video as picture files; none for another file. It may throw Error.
using ClipReader = std::function<std::vector<std::filesystem::path>(const std::filesystem::path&)>;

/// Reads FOLDER/<label>/[<fine label>/]picture, or with a `category,group` table
/// FOLDER/[<letter>/]<category>/picture. A folder that holds only splits, such as train/ and test/, stands
/// for the chosen one. Unreadable pictures and empty folders are listed in `problems`. Throws Error if no
/// picture is left.
SUBCAT_API SceneSet load_scene_set(const std::filesystem::path& folder, const Split& split,
                                   const std::filesystem::path& table = {}, const ClipReader& read_clip = {});

enum class SceneMethod {
  kSoftmax,     ///< Joint and latent: a label's probability is the sum over its subcategories.
  kSvm,         ///< The paper's: one against all, the label's other pictures ignored, then sigmoids.
  kStructural,  ///< A joint multi-class SVM with latent subcategories.
};

/// C for what a label's templates share, and for what is each one's own. A small `own` shrinks them together.
struct Costs {
  float shared = 0;
  float own = 0;
};

struct SceneRecipe {
  SceneMethod method = SceneMethod::kSoftmax;
  int subcategories = 1;          ///< Fewer for a label with too few pictures.
  bool from_fine_labels = false;  ///< One subcategory for each fine label, in place of k-means.
  Costs costs;
  int seed = 0;
};

enum class SceneFeatureKind { kNet, kGistAndHog, kGist };

/// What is left open is chosen by validation.
struct SceneTrainingOptions {
  SceneFeatureKind features = SceneFeatureKind::kNet;
  int gist_blocks = 4;
  std::optional<SceneMethod> method;
  int subcategories = 0;
  bool from_fine_labels = false;
  float cost = 0;
  int seed = 0;
  std::string base = "base";  ///< The path or name of the model whose network is used.
  std::string region;         ///< As SceneModel::region.
};

/// A recipe, and how it did on pictures that it was not trained on. Figures are in percent.
struct Trial {
  SceneRecipe recipe;
  float sharpness = 1;
  float threshold = 0;
  double mean_average_precision = 0;
  double mean_accuracy = 0;
  int pictures = 0;  ///< Held out; a clip counts as one.
};

struct SceneTraining {
  SceneModel model;
  std::vector<Trial> trials;  ///< Best first; the model follows the first.
  bool flattered = false;     ///< The trials had to hold out pictures that are like the others.
};

SUBCAT_API const char* name_of(SceneMethod method);

/// Runs on the threads of the caller's arena; the result does not depend on how many there are.
/// Throws Error if there are fewer than two labels.
SUBCAT_API SceneTraining train_scenes_on(const SceneSet& set, const SceneTrainingOptions& options,
                                         const ProgressCallback& callback = {});

/// All in percent, and only for labels that have pictures.
struct SUBCAT_API SceneEvaluation {
  std::vector<int> labels;
  std::vector<double> average_precisions;
  std::vector<double> accuracies;  ///< A picture is right if the best label is one of its own.
  std::vector<std::vector<int>>
      confusion;  ///< Pictures by true label (row) and best label (column), for all labels.

  double mean_average_precision() const;
  double mean_accuracy() const;
};

/// Renumbers the set's labels as the model's. Pictures with none of them are left out and listed in
/// `problems`; throws Error if that leaves none.
SUBCAT_API void match_labels(const SceneModel& model, SceneSet& set);

/// Classifies every picture.
SUBCAT_API std::vector<SceneReading> read_scenes(const std::shared_ptr<const SceneModel>& model,
                                                 const SceneSet& set, const ProgressCallback& callback = {});

/// The set's labels must match the model's.
SUBCAT_API SceneEvaluation evaluate_scenes(const std::vector<SceneReading>& readings, const SceneSet& set);

/// How many of the pictures the model was trained on; near-copies too.
SUBCAT_API size_t count_trained_pictures(const SceneModel& model, const SceneSet& set);

}  // namespace subcat::train
