#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "train/data/dataset.h"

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
SceneSet load_scene_set(const std::filesystem::path& folder, const Split& split,
                        const std::filesystem::path& table = {}, const ClipReader& read_clip = {});

}  // namespace subcat::train
