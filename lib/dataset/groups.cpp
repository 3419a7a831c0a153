#include "dataset/groups.h"
#include "picture/likeness.h"

#include <glib.h>

#include <numeric>
#include <opencv2/imgproc.hpp>

namespace subcat::train {
namespace {

class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }
  size_t first_of(size_t i) {
    while (parent_[i] != i) i = parent_[i] = parent_[parent_[i]];
    return i;
  }
  void join(size_t a, size_t b) {
    const auto [first, second] = std::minmax({first_of(a), first_of(b)});
    parent_[second] = first;
  }

 private:
  std::vector<size_t> parent_;
};

// Frames are often named after their video, as walk_mp4-12.jpg is. Roboflow's changed copies of a picture
// have one name up to ".rf.".
std::string source_of(const Picture& picture) {
  static const GRegex* const pattern =
      g_regex_new(R"(^.*[._-](?:mp4|m4v|mov|avi|mkv|webm)(?=[-_#.][^/]*\d)|^.*(?=\.rf\.[0-9a-f]{8}))",
                  static_cast<GRegexCompileFlags>(G_REGEX_CASELESS | G_REGEX_RAW), {}, nullptr);
  const std::string name = picture.path.filename();
  g_autoptr(GMatchInfo) match = nullptr;
  if (!picture.clip.empty() || !g_regex_match(pattern, name.c_str(), {}, &match)) return picture.clip;
  g_autofree char* source = g_match_info_fetch(match, 0);
  return source;
}

// A camera that moves defeats the hashes, but the middle of one frame is still somewhere in the next.
bool show_one_view(const Picture& a, const Picture& b) {
  constexpr double kLeastCorrelation = 0.6;
  if (a.width != b.width || a.height != b.height || a.likeness.thumbnail.empty() ||
      b.likeness.thumbnail.empty())
    return false;
  // Most photos are bright above and dark below, so only the details count.
  const auto details = [](const std::vector<uint8_t>& thumbnail) {
    cv::Mat pixels, smooth;
    cv::Mat(thumbnail).reshape(1, Likeness::kThumbnailSide).convertTo(pixels, CV_32F);
    cv::GaussianBlur(pixels, smooth, {}, 1.5);
    return cv::Mat(pixels - smooth);
  };
  const int side = Likeness::kThumbnailSide;
  const cv::Mat middle =
      details(a.likeness.thumbnail)(cv::Rect(side / 6, side / 6, side * 2 / 3, side * 2 / 3));
  if (cv::norm(middle) < side) return false;
  cv::Mat correlation;
  cv::matchTemplate(details(b.likeness.thumbnail), middle, correlation, cv::TM_CCORR_NORMED);
  double best = 0;
  cv::minMaxLoc(correlation, nullptr, &best);
  return best > kLeastCorrelation;
}

// frame9 comes before frame10.
std::vector<size_t> in_order_of_name(std::span<const Picture> pictures) {
  std::vector<size_t> order(pictures.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](size_t a, size_t b) {
    return strverscmp(pictures[a].path.c_str(), pictures[b].path.c_str()) < 0;
  });
  return order;
}

void cut_into_runs_if_one(Groups& groups, std::span<const Picture> pictures,
                          const std::vector<size_t>& order) {
  constexpr double kNearlyAll = 0.85;
  constexpr size_t kRuns = 10;
  std::map<size_t, size_t> sizes;  // In pictures with objects.
  size_t all = 0;
  for (size_t i = 0; i < pictures.size(); ++i) {
    if (pictures[i].objects.empty() || pictures[i].use == Use::kBackground) continue;
    ++sizes[groups.of[i]];
    ++all;
  }
  if (all < 2) return;
  const auto [largest, size] =
      *std::ranges::max_element(sizes, {}, [](const auto& entry) { return entry.second; });
  groups.flattering = static_cast<double>(size) > kNearlyAll * static_cast<double>(all);
  if (!groups.flattering) return;
  size_t taken = 0;
  size_t run = 0;
  for (const size_t i : order) {
    if (groups.of[i] != largest) continue;
    if (taken++ % std::max<size_t>(size / kRuns, 1) == 0) run = i;
    groups.of[i] = run;
  }
}

}  // namespace

Groups group_alike(std::span<const Picture> pictures) {
  DisjointSets sets(pictures.size());
  NearIndex index;
  std::map<std::string, size_t> by_source;
  for (size_t i = 0; i < pictures.size(); ++i) {
    const Likeness& likeness = pictures[i].likeness;
    if (const std::string source = source_of(pictures[i]); !source.empty())
      sets.join(i, by_source.emplace(source, i).first->second);
    if (likeness.thumbnail.empty()) continue;
    // Thousands of frames of a still scene would each be compared with all before.
    bool adds_nothing = false;
    for (const size_t other : index.near(likeness)) {
      sets.join(i, other);
      adds_nothing |= std::popcount(likeness.rough ^ pictures[other].likeness.rough) <= 2;
    }
    if (!adds_nothing) index.add(likeness, i);
  }
  const std::vector<size_t> order = in_order_of_name(pictures);
  for (size_t i = 1; i < order.size(); ++i) {
    if (sets.first_of(order[i - 1]) != sets.first_of(order[i]) &&
        show_one_view(pictures[order[i - 1]], pictures[order[i]]))
      sets.join(order[i - 1], order[i]);
  }
  Groups groups;
  for (size_t i = 0; i < pictures.size(); ++i) groups.of.push_back(sets.first_of(i));
  cut_into_runs_if_one(groups, pictures, order);
  return groups;
}

}  // namespace subcat::train
