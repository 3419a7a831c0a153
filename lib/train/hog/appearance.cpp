#include "train/hog/appearance.h"

#include <tbb/parallel_for.h>

#include <opencv2/imgproc.hpp>

#include "picture/image_file.h"
#include "subcat/hog.h"
#include "train/common/linear_algebra.h"
#include "train/common/random.h"

namespace subcat::train {
namespace {

using Eigen::MatrixXf;

constexpr int kCells = 6;
constexpr int kCellSize = 8;
constexpr int kLength = kCells * kCells * kEnergyChannel;  // The orientation channels.
constexpr float kRidge = 1;
constexpr int kAppearanceAxes = 16;
constexpr int kBackgroundPictures = 100;
constexpr int kBackgroundWindows = 2000;

// Writes the box's features and those of its mirror image to two columns.
void describe(const ImageView& image, const Box& box, MatrixXf& out, Eigen::Index column) {
  const Box area = rounded(box);
  const cv::Rect rect = cv::Rect(cv::Rect2f(area.x, area.y, area.width, area.height)) &
                        cv::Rect(0, 0, image.width, image.height);
  cv::Mat warped;
  cv::resize(rect.empty() ? as_mat(image) : as_mat(image)(rect), warped,
             {kCells * kCellSize, kCells * kCellSize}, 0, 0, cv::INTER_AREA);
  FeatureMap features;
  compute_hog(as_view(warped), kCellSize, features);
  Eigen::Index row = 0;
  for (int y = 0; y < kCells; ++y) {
    for (int x = 0; x < kCells; ++x) {
      for (int c = 0; c < kEnergyChannel; ++c, ++row) {
        out(row, column) = features.at({x, y})[c];
        out(row, column + 1) = features.at({kCells - 1 - x, y})[mirrored_channel(c)];
      }
    }
  }
}

MatrixXf describe_background(const Corpus& corpus, int seed) {
  const int pictures = std::min(corpus.size(), kBackgroundPictures);
  const int each = kBackgroundWindows / pictures;
  MatrixXf windows(kLength, 2 * pictures * each);
  tbb::parallel_for(0, pictures, [&](int i) {
    const auto image = corpus.image(i);
    const auto width = static_cast<float>(image->width());
    const auto height = static_cast<float>(image->height());
    Random random{seed, i};
    for (int j = 0; j < each; ++j) {
      const float side = std::min(width, height) * random.uniform(0.15F, 0.6F);
      const float x = random.uniform(0, width - side);
      describe(image->view(), {x, random.uniform(0, height - side), side, side}, windows,
               2L * (i * each + j));
    }
  });
  return windows;
}

}  // namespace

MatrixXf describe_appearance(const Corpus& corpus, const std::vector<Positive>& positives, int seed) {
  MatrixXf points(kLength, 2 * std::ssize(positives));
  tbb::parallel_for(ptrdiff_t{0}, std::ssize(positives), [&](ptrdiff_t i) {
    describe(corpus.image(positives[i].picture)->view(), positives[i].box, points, 2 * i);
  });
  points.colwise() -= Eigen::VectorXf(points.rowwise().mean());
  whiten(points, describe_background(corpus, seed), kRidge);
  normalize_columns(points);
  MatrixXf reduced = principal_axes(points, kAppearanceAxes).transpose() * points;
  normalize_columns(reduced);
  return reduced;
}

}  // namespace subcat::train
