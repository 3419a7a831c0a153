#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace subcat::train {

/// Finds the picture that an annotation means, although its path may be stale, absolute, from Windows, in
/// another letter case or without the right extension.
class ImageFinder {
 public:
  /// `home` is the folder of the annotations. Its tree is searched first, then those of its siblings.
  explicit ImageFinder(const std::filesystem::path& home);

  /// Of several files with that name, takes the one that best continues `stated`, then the one nearest to
  /// `annotation`. Throws Error if that leaves a tie.
  std::optional<std::filesystem::path> find(std::string stated, const std::filesystem::path& annotation);

 private:
  using Index = std::multimap<std::string, std::filesystem::path>;  // By folded stem.
  const Index& index(size_t ring);

  std::filesystem::path home_;
  std::vector<Index> rings_;
};

}  // namespace subcat::train
