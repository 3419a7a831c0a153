#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "subcat/backend.h"

namespace subcat {

/// How a frame becomes a vector: the square root of its GIST, then, if there are words, a VLAD encoding of
/// its HOG patches for the whole frame and for three horizontal bands; then, if there is a network, its maps,
/// pooled.
struct SUBCAT_API SceneFeatures {
  static constexpr int kPatchLength = 128;  ///< 2 x 2 cells.
  static constexpr int kWordLength = 48;
  static constexpr int kRegions = 4;

  int side = 256;  ///< The frame is stretched to a square of this size.
  int gist_size = 128;
  int gist_blocks = 4;
  std::vector<float> projection;  ///< kPatchLength rows of kWordLength.
  std::vector<float> words;       ///< Rows of kWordLength; none for GIST alone.

  std::optional<SharedBackend> network;
  bool color = false;  ///< Whether the network is shown colour. It is not if no training picture had any.

  int gist_length() const { return 32 * gist_blocks * gist_blocks; }
  int hog_length() const { return kRegions * static_cast<int>(words.size()); }
  int length() const;
  bool operator==(const SceneFeatures&) const = default;
};

/// A linear template. Its sigmoid, if it has one, is folded in: the score is a logit.
struct SceneSubcategory {
  std::string name;  ///< The fine label that most of its members carry; may be empty.
  std::vector<int8_t> weights;
  float scale = 0;
  float bias = 0;
  int examples = 0;
  bool operator==(const SceneSubcategory&) const = default;
};

struct SceneLabel {
  std::string name;
  std::vector<SceneSubcategory> subcategories;
  bool operator==(const SceneLabel&) const = default;
};

struct SceneModel {
  SceneFeatures features;
  std::vector<SceneLabel> labels;
  bool sums_subcategories = true;  ///< A label scores their log-sum-exp if so, else their maximum.
  float sharpness = 1;             ///< Confidences are the softmax of the labels' scores times this.
  float threshold = 0;             ///< Below this confidence, the scene is unknown.
  /// A frame whose GIST part is further than `usual_radius` from `usual_gist` is unlike all training
  /// pictures.
  std::vector<float> usual_gist;
  float usual_radius = 0;
  std::string training = "{}";  ///< A JSON object that says how it was trained.
  std::string region;  ///< The part of a frame that it looks at, as for parse_areas(); empty for all.
  bool operator==(const SceneModel&) const = default;
};

/// As load_model and save_model.
SUBCAT_API std::shared_ptr<const SceneModel> load_scene_model(const std::string& name_or_path);
SUBCAT_API void save_model(const SceneModel& model, const std::filesystem::path& path);

}  // namespace subcat
