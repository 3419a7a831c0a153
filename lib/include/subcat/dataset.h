// Labelled pictures: reading, checking and writing them. Link with `pkg-config subcat-train`.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "subcat/box.h"
#include "subcat/likeness.h"

namespace subcat::train {

inline constexpr size_t kMaxAnnotationBytes = size_t{512} << 20;
/// Boxes that end within this are shares of the picture, whatever their format says.
inline constexpr float kLargestShare = 1.05F;
inline constexpr size_t kMaxBoxesPerPicture = 10000;
/// The label of boxes that have none, as imglab allows.
inline constexpr const char* kUnnamedLabel = "object";

/// Where something was written. Formats without lines name an item instead.
struct SUBCAT_API Origin {
  std::string file;  ///< A path takes several times the memory, and each box has one.
  int line = 0;
  std::string item;

  std::string describe() const;
};

struct SUBCAT_API Problem {
  Origin origin;
  std::string cause;

  std::string describe() const;
};

struct Object {
  std::string label;
  Box box;
  bool difficult = false;  ///< Neither a positive nor a negative.
  bool crowd = false;      ///< The same, for everything inside it too.
  Origin origin;

  bool counts() const { return !difficult && !crowd; }
};

enum class Use {
  kEverything,
  kBoxes,       ///< The rest of the picture may hold unlabelled objects.
  kBackground,  ///< Its boxes only mark places to stay away from.
};

struct Picture {
  std::filesystem::path path;
  int width = 0;  ///< As stated by the annotation (0 if it is not), and after verification as decoded.
  int height = 0;
  bool normalized = false;  ///< The boxes are shares of the size. False after verification.
  bool upright = true;      ///< The boxes refer to the picture after its EXIF rotation.
  Use use = Use::kEverything;
  std::vector<Object> objects;
  Origin origin;
  std::string split;    ///< In formats that give each picture one.
  int orientation = 1;  ///< Exif's. Like the next, it is known after verification.
  Likeness likeness;
  std::string name;  ///< For a copy of it, if `path` gives none.
  std::string clip;  ///< The same for frames of one video, if that is known.
};

struct Class {
  std::string label;
  int64_t id = 0;  ///< COCO's. In other formats, a class's number is its place in the list.
};

struct SUBCAT_API Dataset {
  std::string format;
  std::string split;  ///< Empty if the data set has none.
  std::vector<Picture> pictures;
  std::vector<Problem> problems;
  std::vector<std::string> other_splits;
  std::set<std::string> unreadable;  ///< The folded stems of annotation files that could not be read at all.
  /// The folders that archives were unpacked into, which last as long as these.
  std::vector<std::shared_ptr<const std::filesystem::path>> unpacked;
  std::vector<Class> classes;  ///< If the source numbers them.

  /// The number of boxes that count, by label.
  std::map<std::string, int> label_counts() const;
  void append(Dataset other);
};

/// Which split to take from a data set that has several.
struct Split {
  std::string name;                    ///< Required if set.
  std::vector<std::string> preferred;  ///< Otherwise the first of these that exists.

  static Split for_training(std::string name = {}) {
    return {std::move(name), {"train", "training", "trainval"}};
  }
  static Split for_testing(std::string name = {}) {
    return {std::move(name), {"val", "valid", "validation", "test", "testing"}};
  }
};

/// Recognises the format, reads the annotations and checks them against the pictures. Bad items are left out
/// and listed in `problems`. Throws Error if there is no data set at `path`, a file, a folder or
/// a zip archive, or it has no box.
SUBCAT_API Dataset load_dataset(const std::filesystem::path& path, const Split& split);

/// The same, but a picture or a folder of pictures without annotations is accepted as pure background.
SUBCAT_API Dataset load_backgrounds(const std::filesystem::path& path, const Split& split);

/// Makes labels plain, and gives those that differ only in letter case their most frequent spelling.
SUBCAT_API void unify_labels(Dataset& dataset);

/// Adds a problem to `dataset` for each picture of `other`, another split, that is a copy or nearly a copy of
/// one of its own. Such pictures make a model look better than it is.
SUBCAT_API void note_near_copies(Dataset& dataset, const Dataset& other);

/// The formats, as a Markdown table.
SUBCAT_API std::string describe_formats();

// Writing. Boxes are those of the upright picture.

/// The classes of the whole data set at `path`, of which `dataset` is one split, so that each split gets the
/// same. Those that the source numbers keep their numbers and order, and the rest follow by name.
SUBCAT_API std::vector<Class> classes_of_all_splits(const std::filesystem::path& path,
                                                    const Dataset& dataset);

enum class ExportFormat { kCoco, kYolo, kVoc, kLabelStudio };

/// By the names that the commands take.
SUBCAT_API const std::map<std::string, ExportFormat>& export_formats();

/// COCO's JSON for verified pictures. `name_of` gives the file name of each, by its index.
SUBCAT_API std::string as_coco(const Dataset& dataset, const std::vector<Class>& classes,
                               const std::function<std::string(size_t)>& name_of);

/// Names for the pictures in one folder, which differ in their stems, whatever the letter case.
SUBCAT_API std::vector<std::string> distinct_names(const Dataset& dataset);

/// Fills the empty `folder` with copies of the pictures, and their annotations. `classes` holds all of
/// theirs. Throws Error if a file cannot be written.
SUBCAT_API void write_dataset(const Dataset& dataset, const std::vector<Class>& classes, ExportFormat format,
                              const std::filesystem::path& folder);

/// What `format` cannot hold of the data set, a sentence for each kind.
SUBCAT_API std::vector<std::string> losses_of(const Dataset& dataset, ExportFormat format);

}  // namespace subcat::train
