#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "subcat/dataset.h"
#include "subcat/image.h"

namespace subcat::train {

/// The factor on the default minimum height that reaches nearly all objects of `label`; at most 1.
float min_height_factor(const Dataset& dataset, const std::string& label);

/// The pictures as training sees them: shuffled, in folds, halved while they have more pixels than detection
/// would use, and kept decoded as far as memory allows.
class Corpus {
 public:
  static constexpr int kFolds = 5;

  Corpus(const Dataset& dataset, float min_height_factor, int seed, size_t cache_bytes, bool color = false);

  int size() const { return static_cast<int>(entries_.size()); }
  /// With its size and boxes as reduced.
  const Picture& picture(int index) const { return entries_[index].picture; }
  int fold(int index) const { return entries_[index].fold; }
  /// Whether like pictures had to go into different folds.
  bool folds_flatter() const { return folds_flatter_; }
  /// The detector's default minimum height, in reduced pixels.
  float min_height(int index) const { return entries_[index].min_height; }
  /// In colour if the corpus is. Thread-safe, like the next.
  std::shared_ptr<const OwnedFrame> frame(int index) const;
  /// Its luma.
  std::shared_ptr<const Image> image(int index) const;

  /// Indices of the pictures that give negatives.
  const std::vector<int>& backgrounds() const { return backgrounds_; }

 private:
  struct Entry {
    Picture picture;
    int fold = 0;
    int halvings = 0;
    float min_height = 0;
    size_t group = 0;
  };

  bool color_;
  bool folds_flatter_ = false;
  std::vector<Entry> entries_;
  std::vector<int> backgrounds_;
  mutable std::mutex mutex_;  // Guards the two members below.
  mutable std::vector<std::shared_ptr<const OwnedFrame>> cache_;
  mutable size_t cache_room_;
};

/// Scales by any factor up to 1, the way the pyramid does.
Image reduce(const ImageView& image, double scale);

Box scaled(const Box& box, float factor);

}  // namespace subcat::train
