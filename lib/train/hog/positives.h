#pragma once

#include <functional>
#include <vector>

#include "detect/hog/scoring.h"
#include "train/common/corpus.h"

namespace subcat::train {

struct Positive {
  int picture = 0;
  Box box;
};

/// One jittered copy of a positive: scaled, turned and stretched a little, and every second one mirrored.
struct View {
  int index = 0;  ///< Among all views of all positives.
  int positive = 0;
  int picture = 0;
  bool mirrored = false;
  Box box;  ///< In the pixels of `pyramid`.
  const Pyramid* pyramid = nullptr;
};

/// The boxes of one label. Views are made again on demand, identically, rather than stored.
class Positives {
 public:
  /// Takes a random subset of the boxes if there are more than `max_views`.
  Positives(const Corpus& corpus, const std::string& label, int max_views, int seed);

  const std::vector<Positive>& boxes() const { return boxes_; }
  int views_each() const { return views_each_; }
  int view_count() const { return static_cast<int>(boxes_.size()) * views_each_; }

  /// Calls `visit` for every view, from many threads.
  void for_each_view(const std::function<void(const View&)>& visit) const;

 private:
  const Corpus& corpus_;
  int seed_;
  int views_each_ = 1;
  std::vector<Positive> boxes_;
};

struct OverlappingWindow {
  Window window;
  float iou = 0;
};

/// The windows of `subcategory` whose visible part overlaps the view's box by at least `min_iou`.
std::vector<OverlappingWindow> windows_on(const Subcategory& subcategory, const View& view, float min_iou);

}  // namespace subcat::train
