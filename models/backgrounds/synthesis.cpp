#include "synthesis.h"

#include <tbb/parallel_for.h>

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "kernels/matrix.h"
#include "train/net/backgrounds.h"
#include "train/net/quantization.h"

namespace subcat::train {
namespace {

constexpr BatchShape kTiles{4, 2, kBackgroundSide};
constexpr int kSources = 2;
// The network sees the tile at another offset each step, so that no pattern fits its grid alone.
constexpr int kJitter = 16;
constexpr std::array<int, 7> kMatchedMaps = {0, 1, 3, 5, 7, 10, 13};

// Adds a head that shows each of the matched maps, with its channels brought to like sizes.
FloatNetwork with_windows(const net::Network& features) {
  FloatNetwork network = dequantize_layers(features);
  for (const int map : kMatchedMaps) {
    const int channels = map == 0 ? net::kFoldedChannels : network[map - 1].shape.channels;
    FloatLayer& head = add_head(network, map, channels, 1);
    for (int c = 0; c < channels; ++c)
      head.row(c)[c] = map == 0 ? 1 : 1 / (32 * features.layers()[map - 1].units[c]);
  }
  return network;
}

// One tile as it grows.
struct Tile {
  std::vector<RowMatrix> goals;  // For each matched map.
  cv::Mat pixels, momentum;
  cv::Rect seen;

  // Coarse changes are made as large as fine ones, as they are in real pictures.
  void follow(const cv::Mat& gradient, float rate) {
    cv::Mat direction = cv::Mat::zeros(pixels.size(), CV_32FC3);
    gradient.copyTo(direction(seen));
    std::vector<cv::Mat> octaves;
    cv::buildPyramid(direction, octaves, 3);
    for (size_t i = octaves.size() - 1; i > 0; --i) {
      cv::Mat larger;
      cv::pyrUp(octaves[i], larger, octaves[i - 1].size());
      cv::scaleAdd(larger, 2.5, octaves[i - 1], octaves[i - 1]);
    }
    cv::addWeighted(momentum, 0.85, direction,
                    0.15 * std::sqrt(direction.total() * 3) / (cv::norm(direction) + 1e-20), 0, momentum);
    cv::scaleAdd(momentum, -rate, pixels, pixels);
    // Fine grain would be a mark that no real background has, and would cost bytes.
    cv::Mat smooth;
    cv::GaussianBlur(pixels, smooth, {3, 3}, 0);
    cv::addWeighted(pixels, 1 - rate / 60, smooth, rate / 60, 0, pixels);
    pixels = cv::min(cv::max(pixels, 0), 255);
  }
};

class Synthesis {
 public:
  Synthesis(const net::Network& features, const std::vector<Picture>& pictures)
      : pictures_(pictures),
        store_(pictures, std::vector<float>(pictures.size(), 1), 0),
        network_(with_windows(features)),
        passes_(network_, kTiles, Backpropagation::kToPixels) {}

  std::vector<cv::Mat> grow(int shard, int steps, Random& random) {
    std::vector<Tile> tiles(kTiles.crops_each);
    for (int source = 0; source < kSources; ++source) {
      for (int t = 0; t < kTiles.crops_each; ++t) passes_.set_crop(shard, t, random_crop(random));
      passes_.forward(shard);
      for (int t = 0; t < kTiles.crops_each; ++t) {
        for (size_t m = 0; m < kMatchedMaps.size(); ++m) {
          const RowMatrix share = products_of(map(shard, t, m)) / kSources;
          source == 0 ? tiles[t].goals.emplace_back(share) : tiles[t].goals[m] += share;
        }
      }
    }
    for (Tile& tile : tiles) {
      cv::Mat coarse(12, 12, CV_32FC3);
      cv::RNG(random()).fill(coarse, cv::RNG::NORMAL, 120, 6);
      cv::resize(coarse, tile.pixels, cv::Size(kTiles.side + kJitter, kTiles.side + kJitter), 0, 0,
                 cv::INTER_CUBIC);
      tile.momentum = cv::Mat::zeros(tile.pixels.size(), CV_32FC3);
    }
    for (int step = 0; step < steps; ++step)
      improve(shard, tiles, 14 * (1 - static_cast<float>(step) / static_cast<float>(steps)), random);
    std::vector<cv::Mat> results;
    for (const Tile& tile : tiles)
      tile.pixels({kJitter / 2, kJitter / 2, kTiles.side, kTiles.side})
          .convertTo(results.emplace_back(), CV_8U);
    return results;
  }

 private:
  using Cells = Eigen::Map<RowMatrix>;

  Cells map(int shard, int tile, size_t matched) {
    const size_t layer = network_.size() - kMatchedMaps.size() + matched;
    const std::span<float> values = passes_.head_output(shard, tile, static_cast<int>(layer));
    const int channels = network_[layer].shape.channels;
    return {values.data(), std::ssize(values) / channels, channels};
  }

  static RowMatrix products_of(const Cells& cells) { return times(cells.transpose(), cells) / cells.rows(); }

  cv::Mat random_crop(Random& random) const {
    const int index = random.between(0, static_cast<int>(pictures_.size()) - 1);
    const Picture& picture = pictures_[index];
    const cv::Size size(picture.width, picture.height);
    const float scale = std::exp2(random.uniform(0.1F, 0.7F)) * kBackgroundSide /
                        static_cast<float>(std::min(size.width, size.height));
    CropView view = random_view(size, {0, 0, static_cast<float>(size.width), static_cast<float>(size.height)},
                                scale, kBackgroundSide, random);
    return cut(store_.at_least(index, scale), size, view);
  }

  void improve(int shard, std::vector<Tile>& tiles, float rate, Random& random) {
    for (int t = 0; t < kTiles.crops_each; ++t) {
      tiles[t].seen = {random.between(0, kJitter), random.between(0, kJitter), kTiles.side, kTiles.side};
      cv::Mat bytes;
      tiles[t].pixels(tiles[t].seen).convertTo(bytes, CV_8U);
      passes_.set_crop(shard, t, bytes);
    }
    passes_.forward(shard);
    for (int t = 0; t < kTiles.crops_each; ++t) {
      for (size_t m = 0; m < kMatchedMaps.size(); ++m) {
        Cells cells = map(shard, t, m);
        const RowMatrix error = products_of(cells) - tiles[t].goals[m];
        cells = times(
            cells,
            RowMatrix(error / (tiles[t].goals[m].squaredNorm() * static_cast<float>(cells.rows()) + 1e-9F)));
      }
    }
    passes_.backward(shard);
    for (int t = 0; t < kTiles.crops_each; ++t) tiles[t].follow(passes_.pixel_gradient(shard, t), rate);
  }

  const std::vector<Picture>& pictures_;
  const PictureStore store_;
  const FloatNetwork network_;
  Backpropagation passes_;
};

}  // namespace

cv::Mat synthesize_backgrounds(const net::Network& features, const std::vector<Picture>& pictures, int across,
                               int steps) {
  Synthesis synthesis(features, pictures);
  cv::Mat sheet(across * kBackgroundSide, across * kBackgroundSide, CV_8UC3);
  tbb::parallel_for(0, kTiles.shards, [&](int shard) {
    for (int first = shard * kTiles.crops_each; first < across * across; first += kTiles.crops()) {
      Random random{first};
      int tile = first;
      for (const cv::Mat& pixels : synthesis.grow(shard, steps, random)) {
        if (tile < across * across)
          pixels.copyTo(sheet(
              {tile % across * kBackgroundSide, tile / across * kBackgroundSide, pixels.cols, pixels.rows}));
        ++tile;
      }
    }
  });
  return sheet;
}

}  // namespace subcat::train
