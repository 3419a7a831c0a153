#include "train/net/first_clusters.h"

#include <tbb/parallel_for.h>

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "train/common/linear_algebra.h"

namespace subcat::train {
namespace {

using Members = std::vector<std::pair<int, const Object*>>;  // With their pictures.

std::vector<int> by_appearance(const Members& members, const Dataset& dataset, const PictureStore& store,
                               const net::Network& network, int count, int seed) {
  constexpr int kSide = 4 * net::kCellSize;
  const int layer = std::ranges::min(
      network.outputs(), {}, [&](int i) { return std::abs(network.cell_size_of(i) - net::kCellSize); });
  const int side = kSide / network.cell_size_of(layer);
  Eigen::MatrixXf points(side * side * network.traits().channels, members.size());
  tbb::parallel_for(Eigen::Index{0}, points.cols(), [&](Eigen::Index i) {
    const auto [index, object] = members[i];
    const Box& box = object->box;
    CropView view{kSide, kSide / box.width, kSide / box.height, -box.x * kSide / box.width,
                  -box.y * kSide / box.height};
    const cv::Mat crop = cut(store.at_least(index, kSide / size_of(box)),
                             {dataset.pictures[index].width, dataset.pictures[index].height}, view);
    std::vector<net::Map> maps;
    cv::Mat square;
    cv::resize(crop, square, {kSide, kSide});
    network.run(planes_of(square), maps);
    const Eigen::Index length = points.rows() / maps[layer].rows;
    for (int y = 0; y < maps[layer].rows; ++y)
      std::copy_n(maps[layer].at(0, y), length, &points(y * length, i));
  });
  points.colwise() -= Eigen::VectorXf(points.rowwise().mean());
  normalize_columns(points);
  return k_means(points, std::min<int>(count, static_cast<int>(members.size())), seed);
}

}  // namespace

Clusters first_clusters(const Dataset& dataset, const std::vector<std::string>& labels,
                        const PictureStore& store, const net::Network* network, int subcategories,
                        Initialization method, int seed) {
  Clusters clusters;
  if (subcategories == 1) return clusters;
  std::vector<Members> by_label(labels.size());
  for_each_wanted(dataset, labels, [&](int picture, const Object& object, int label) {
    by_label[label].emplace_back(picture, &object);
  });
  for (Members& members : by_label) {
    std::ranges::stable_sort(
        members, {}, [](const auto& member) { return member.second->box.width / member.second->box.height; });
    const bool looks = network && method == Initialization::kAppearance;
    const std::vector<int> found =
        looks ? by_appearance(members, dataset, store, *network, subcategories, seed) : std::vector<int>();
    for (size_t i = 0; i < members.size(); ++i)
      clusters[members[i].second] = looks ? found[i] : static_cast<int>(i * subcategories / members.size());
  }
  return clusters;
}

}  // namespace subcat::train
