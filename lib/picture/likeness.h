// Telling pictures that have been met before.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "picture/stored_picture.h"
#include "subcat/likeness.h"

namespace subcat::train {

/// Finds near pictures among many.
class NearIndex {
 public:
  void add(const Likeness& likeness, size_t id);
  /// An id may come more than once.
  std::vector<size_t> near(const Likeness& likeness) const;

 private:
  std::unordered_map<int, std::vector<std::pair<uint64_t, size_t>>> buckets_;
};

struct ExaminedPicture {
  cv::Size size;  ///< As stored.
  int orientation = 1;
  Likeness likeness;
};

/// Decodes the whole file, and throws as load_picture does.
ExaminedPicture examine_picture(const std::filesystem::path& path);

/// A model's `training`, with the pictures' hashes added.
std::string with_trained_pictures(const std::string& training, std::span<const Likeness> pictures);
/// Those that it holds; of each, only `exact` or `rough` is known.
std::vector<Likeness> trained_pictures(const std::string& training);
/// The record without them, for people to read.
std::string without_trained_pictures(const std::string& training);
/// Which of `pictures` are in any of the records, or near one that is.
std::vector<bool> find_trained_pictures(std::span<const std::string> trainings,
                                        std::span<const Likeness> pictures);

template <typename Pictures>
std::vector<Likeness> likenesses_of(const Pictures& pictures) {
  std::vector<Likeness> all;
  all.reserve(pictures.size());
  for (const auto& picture : pictures) all.push_back(picture.likeness);
  return all;
}

}  // namespace subcat::train
