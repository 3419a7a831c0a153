// Telling pictures that have been met before.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "train/data/stored_picture.h"

namespace subcat::train {

struct Likeness {
  uint64_t exact = 0;  ///< Equal for equal pixels, whatever the file's name and metadata. Of 48 bits.
  uint64_t rough = 0;  ///< Few bits change when the picture is scaled, compressed or relit.

  /// The rough hash of its mirror image.
  uint64_t mirrored() const { return rough ^ 0xAAAAAAAAAAAAAAAA; }
  /// Mirror images are near too.
  bool is_near(const Likeness& other) const;
};

struct ExaminedPicture {
  cv::Size size;  ///< As stored.
  int orientation = 1;
  Likeness likeness;
};

/// Decodes the whole file, and throws as load_picture does.
ExaminedPicture examine_picture(const std::filesystem::path& path);

/// A model's `training`, with the pictures' exact hashes added.
std::string with_trained_pictures(const std::string& training, std::span<const Likeness> pictures);
/// Those that it holds; only `exact` is known.
std::vector<Likeness> trained_pictures(const std::string& training);
/// The record without them, for people to read.
std::string without_trained_pictures(const std::string& training);
/// How many of `pictures` are in any of the records.
size_t count_trained_pictures(std::span<const std::string> trainings, std::span<const Likeness> pictures);

template <typename Pictures>
std::vector<Likeness> likenesses_of(const Pictures& pictures) {
  std::vector<Likeness> all;
  all.reserve(pictures.size());
  for (const auto& picture : pictures) all.push_back(picture.likeness);
  return all;
}

}  // namespace subcat::train
