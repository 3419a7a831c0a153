#include "train/hog/clustering.h"

#include <Eigen/Core>
#include <numeric>

#include "train/common/random.h"
#include "train/hog/appearance.h"

namespace subcat::train {
namespace {

using Eigen::MatrixXf;

struct Clustering {
  std::vector<int> assignment;
  float cost = 0;
};

// Columns 2i and 2i + 1 of `points` are positive i and its mirror image; so are the centres of a pair.
MatrixXf centres_of(const MatrixXf& points, const std::vector<int>& assignment, int k) {
  MatrixXf sums = MatrixXf::Zero(points.rows(), k);
  Eigen::VectorXf counts = Eigen::VectorXf::Zero(k);
  for (Eigen::Index i = 0; i < std::ssize(assignment); ++i) {
    if (assignment[i] < 0) continue;
    for (const int side : {0, 1}) {
      const int centre = side == 0 ? assignment[i] : mirror_of(assignment[i], k);
      sums.col(centre) += points.col(2 * i + side);
      ++counts[centre];
    }
  }
  return sums * counts.cwiseMax(1).cwiseInverse().asDiagonal();
}

// Nearest pairs first, with a cap on each template's share: a template with few members cannot be learned.
Clustering assign(const MatrixXf& points, const MatrixXf& centres) {
  const int n = static_cast<int>(points.cols()) / 2;
  const int k = static_cast<int>(centres.cols());
  std::vector<std::tuple<float, int, int>> pairs;
  for (int i = 0; i < n; ++i) {
    for (int c = 0; c < k; ++c) pairs.emplace_back((points.col(2L * i) - centres.col(c)).squaredNorm(), i, c);
  }
  std::sort(pairs.begin(), pairs.end());
  Clustering result{std::vector<int>(n, -1)};
  std::vector<int> sizes(template_count(k));
  const int least = std::max(1, n / (2 * template_count(k)));
  for (const int cap : {least, n}) {
    for (const auto& [distance, i, c] : pairs) {
      if (result.assignment[i] >= 0 || sizes[template_of(c)] >= cap) continue;
      result.assignment[i] = c;
      result.cost += distance;
      ++sizes[template_of(c)];
    }
  }
  return result;
}

// k-means whose clusters come in mirror pairs, which OpenCV's cannot express.
std::vector<int> mirrored_k_means(const MatrixXf& points, int k, int seed) {
  constexpr int kIterations = 25;
  const int n = static_cast<int>(points.cols()) / 2;
  const int restarts = std::clamp(10000 / n, 1, 30);
  Clustering best{{}, std::numeric_limits<float>::infinity()};
  for (int restart = 0; restart < restarts; ++restart) {
    Random random{seed, restart};
    Clustering current{std::vector<int>(n, -1)};
    for (int t = 0; t < template_count(k); ++t) current.assignment[t] = 2 * t;
    std::shuffle(current.assignment.begin(), current.assignment.end(), random);
    for (int i = 0; i < kIterations; ++i) {
      const std::vector<int> before = current.assignment;
      current = assign(points, centres_of(points, before, k));
      if (current.assignment == before) break;
    }
    if (current.cost < best.cost) best = current;
  }
  return best.assignment;
}

float log_aspect(const Positive& positive) { return std::log(positive.box.width / positive.box.height); }

std::vector<int> by_aspect_ratio(const MatrixXf& points, const std::vector<Positive>& positives, int k,
                                 int seed) {
  std::vector<int> order(positives.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return log_aspect(positives[a]) < log_aspect(positives[b]); });
  std::vector<int> assignment(positives.size());
  const int groups = template_count(k);
  for (int t = 0; t < groups; ++t) {
    const std::vector<int> members(order.begin() + std::ssize(order) * t / groups,
                                   order.begin() + std::ssize(order) * (t + 1) / groups);
    std::vector<int> columns;
    for (const int i : members) columns.insert(columns.end(), {2 * i, 2 * i + 1});
    const std::vector<int> sides =
        mirrored_k_means(points(Eigen::all, columns), std::min(2, k - 2 * t), seed);
    for (size_t i = 0; i < members.size(); ++i) assignment[members[i]] = 2 * t + sides[i];
  }
  return assignment;
}

}  // namespace

std::vector<int> cluster(const Corpus& corpus, const std::vector<Positive>& positives, int subcategories,
                         Initialization method, int seed) {
  if (subcategories == 1) return std::vector<int>(positives.size());
  MatrixXf points = describe_appearance(corpus, positives, seed);
  if (method == Initialization::kAspectRatio) return by_aspect_ratio(points, positives, subcategories, seed);

  // Members share one window, so they must also agree in shape.
  constexpr float kAspectWeight = 1.5F;
  points.conservativeResize(points.rows() + 1, Eigen::NoChange);
  for (Eigen::Index i = 0; i < points.cols(); ++i) {
    points(points.rows() - 1, i) = kAspectWeight * log_aspect(positives[i / 2]);
  }
  return mirrored_k_means(points, subcategories, seed);
}

}  // namespace subcat::train
