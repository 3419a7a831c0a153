#include "train/scene/embedding.h"

#include <tbb/parallel_for.h>

#include <numeric>
#include <opencv2/core.hpp>
#include <span>

#include "detect/net/network.h"
#include "picture/image_file.h"
#include "subcat/error.h"
#include "subcat/model.h"
#include "subcat/scene_classifier.h"
#include "train/common/linear_algebra.h"
#include "train/common/random.h"
#include "train/common/statistics.h"

namespace subcat::train {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;

constexpr int kWords = 64;
constexpr int kAxes = 768;
constexpr int kGistAxes = 192;
constexpr size_t kCodebookPictures = 300;
constexpr ptrdiff_t kColorPictures = 100;  // So many are looked at for colour.
constexpr int kCodebookPatches = 30000;
constexpr size_t kBatch =
    2000;  // Pictures whose full descriptors are in memory at once. The first sets the axes.

// Frames are reduced to the training pictures' resolution, as finer detail would be new to the model.
int choose_side(const SceneSet& set) {
  std::vector<int> sides;
  sides.reserve(set.pictures.size());
  for (const ScenePicture& picture : set.pictures) sides.push_back(picture.side);
  return std::clamp<int>((quantile(sides, 0.5) + 8) / 16 * 16, 64, SceneFeatures().side);
}

OwnedFrame load_region(const ScenePicture& picture, bool color, const std::string& region) {
  const OwnedFrame whole = load_frame(picture.path, color);
  OwnedFrame part;
  part.assign(region_of(whole.view(), parse_areas(region)), color);
  return part;
}

bool has_color(const ScenePicture& picture) {
  const OwnedFrame frame = load_frame(picture.path, true);
  const cv::Mat green = as_mat(frame.planes[0].view());
  return std::any_of(frame.planes.begin() + 1, frame.planes.end(), [&](const Image& other) {
    return other.width() > 0 && cv::norm(green, as_mat(other.view()), cv::NORM_INF) > 8;
  });
}

void learn_words(const SceneSet& set, std::span<const size_t> order, const SceneTrainingOptions& options,
                 SceneFeatures& features) {
  const int seed = options.seed;
  const auto pictures = static_cast<Index>(std::min(order.size(), kCodebookPictures));
  const Index each = kCodebookPatches / std::max<Index>(pictures, 30);
  MatrixXf patches(SceneFeatures::kPatchLength, pictures * each);
  tbb::parallel_for(Index{0}, pictures, [&](Index i) {
    const Image square =
        scene_square(load_region(set.pictures[order[i]], false, options.region).view().pixels, features.side);
    const RowMatrix all = hog_patches(square.view()).patches;
    Random random{seed, i};
    for (Index j = 0; j < each; ++j)
      patches.col(i * each + j) = all.row(random.between(0, static_cast<int>(all.rows()) - 1));
  });
  RowMatrix projection = principal_axes(patches.colwise() - Eigen::VectorXf(patches.rowwise().mean()),
                                        SceneFeatures::kWordLength);
  const MatrixXf reduced = product(projection.transpose(), patches);
  const Eigen::ArrayXf variances =
      (reduced.colwise() - reduced.rowwise().mean()).rowwise().squaredNorm() / reduced.cols();
  constexpr float kPartWhitening = -0.3F;
  projection *= (variances + 1e-6F).pow(kPartWhitening).matrix().asDiagonal();
  MatrixXf words;
  k_means(product(projection.transpose(), patches), kWords, seed, &words);
  features.projection.assign(projection.data(), projection.data() + projection.size());
  features.words.assign(words.data(), words.data() + words.size());
}

MatrixXf describe_batch(const SceneSet& set, std::span<const size_t> batch, const SceneDescriptor& descriptor,
                        const std::string& region, Progress& progress) {
  MatrixXf descriptors(descriptor.features().length(), Embedding::kCopies * batch.size());
  tbb::parallel_for(Index{0}, std::ssize(batch), [&](Index i) {
    OwnedFrame frame = load_region(set.pictures[batch[i]], descriptor.features().color, region);
    descriptors.col(Embedding::kCopies * i) = descriptor.describe(descriptor.view(frame.view()));
    for (Image& plane : frame.planes) {
      if (plane.width() == 0) continue;
      plane = resized(plane.view(), 640, 480);
      for (int y = 0; y < plane.height(); ++y) std::reverse(plane.row(y), plane.row(y) + plane.width());
    }
    descriptors.col(Embedding::kCopies * i + 1) = descriptor.describe(descriptor.view(frame.view()));
    progress.advance(1);
  });
  return descriptors;
}

void learn_axes(MatrixXf descriptors, Embedding& embedding) {
  const Index gist = embedding.features.gist_length();
  const Index hog = embedding.features.hog_length();
  const Index pooled = descriptors.rows() - gist - hog;
  embedding.mean = descriptors.rowwise().mean();
  descriptors.colwise() -= embedding.mean;
  const Eigen::VectorXf distances = descriptors.topRows(gist).colwise().norm();
  // Few pictures say little about how far the next may lie.
  const float allowance = 1.15F + 20.F / static_cast<float>(distances.size());
  embedding.gist_radius = allowance * quantile(std::vector(distances.begin(), distances.end()), 0.995);

  // Each kind of feature gets a fixed share of the variance.
  const float gist_share = pooled > 0 ? 0.1F : hog > 0 ? 0.28F : 1;
  const float pooled_share = pooled > 0 ? 0.63F : 0;
  const auto count = static_cast<float>(descriptors.cols());
  const auto scale_for = [&](const auto& rows, float share) {
    return std::sqrt(share * count / (rows.squaredNorm() + 1e-6F));
  };
  Eigen::VectorXf scales(descriptors.rows());
  scales.head(gist).fill(scale_for(descriptors.topRows(gist), gist_share));
  scales.segment(gist, hog).fill(scale_for(descriptors.middleRows(gist, hog), 1 - gist_share - pooled_share));
  scales.tail(pooled).fill(scale_for(descriptors.bottomRows(pooled), pooled_share));
  descriptors.array().colwise() *= scales.array();
  const MatrixXf axes = principal_axes(
      descriptors, std::min<int>(hog + pooled > 0 ? kAxes : kGistAxes, static_cast<int>(count)));

  // Whitening half way stops a few strong axes from ruling the regulariser.
  const Eigen::ArrayXf variances =
      product(axes.transpose(), descriptors).rowwise().squaredNorm().array() / count;
  Eigen::ArrayXf gains = (variances + 0.1F * variances.mean() + 1e-9F).pow(-0.25F);
  gains /= std::sqrt((gains.square() * variances).sum() + 1e-9F);
  embedding.axes = scales.asDiagonal() * axes * gains.matrix().asDiagonal();
}

}  // namespace

Embedding embed(const SceneSet& set, const SceneTrainingOptions& options, Progress& progress) {
  std::vector<size_t> order(set.pictures.size());
  std::iota(order.begin(), order.end(), 0);
  Random random{options.seed};
  std::shuffle(order.begin(), order.end(), random);

  Embedding embedding;
  const int side = choose_side(set);
  embedding.features = {side, std::min(side, SceneFeatures().gist_size), options.gist_blocks};
  if (options.features != SceneFeatureKind::kGist) learn_words(set, order, options, embedding.features);
  if (options.features == SceneFeatureKind::kNet) {
    embedding.features.network = load_model(options.base)->mixtures[0].backend;
    if (!net::as_network(*embedding.features.network)) throw Error(options.base, "has no network to use");
    embedding.features.color =
        std::any_of(order.begin(), order.begin() + std::min(std::ssize(order), kColorPictures),
                    [&](size_t i) { return has_color(set.pictures[i]); });
  }
  const SceneDescriptor descriptor(embedding.features);
  for (size_t start = 0; start < order.size(); start += kBatch) {
    const auto batch = std::span(order).subspan(start, std::min(kBatch, order.size() - start));
    MatrixXf descriptors = describe_batch(set, batch, descriptor, options.region, progress);
    if (start == 0) {
      learn_axes(descriptors, embedding);
      embedding.points.resize(embedding.axes.cols(), Embedding::kCopies * std::ssize(order));
    }
    descriptors.colwise() -= embedding.mean;
    const MatrixXf points = product(embedding.axes.transpose(), descriptors);
    for (Index i = 0; i < std::ssize(batch); ++i) {
      embedding.points.middleCols(Embedding::kCopies * static_cast<Index>(batch[i]), Embedding::kCopies) =
          points.middleCols(Embedding::kCopies * i, Embedding::kCopies);
    }
  }
  return embedding;
}

}  // namespace subcat::train
