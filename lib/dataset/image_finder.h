#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "subcat/dataset.h"

namespace subcat::train {

/// Finds the pictures that annotations mean, although their paths may be stale, absolute, from Windows,
/// percent-encoded, in another letter case or without the right extension.
class ImageFinder {
 public:
  /// `home` is the folder of the annotations. Its tree is searched first, then those of its siblings.
  explicit ImageFinder(const std::filesystem::path& home);

  /// Gives each picture the path of its file. One is left out, with a problem, unless exactly one file fits
  /// it best, that file is in no other split, and no other entry fits the file as well. With `named_after`,
  /// an annotation file's own name is tried first, since the one inside it goes stale when files are renamed.
  void locate(Dataset& dataset, bool named_after);

 private:
  using Names = std::vector<std::string>;  // A path's parts, folded; the last has no picture's extension.
  using Fit = std::array<ptrdiff_t, 5>;    // Compared in order; larger is better.
  struct File {
    std::string path;
    Names names;
  };
  struct Match {
    std::string path;
    Fit fit{};
  };
  using Index = std::unordered_multimap<std::string, File>;

  const Index& index(size_t ring);
  std::optional<Match> find(const std::filesystem::path& stated, const Picture& picture,
                            std::string& refused);
  Match find_by_any_name(const Picture& picture, bool named_after);

  std::filesystem::path home_;
  std::vector<Index> rings_;
};

}  // namespace subcat::train
