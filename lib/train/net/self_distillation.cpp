#include "train/net/self_distillation.h"

#include "train/net/crop.h"

namespace subcat::train {
namespace {

constexpr float kByte = 1.F / 32;  // In the head's output, where all channels then have like sizes.

}  // namespace

SelfDistillation::SelfDistillation(const net::Network& base) : base_(base) {
  for (int i = 0; i < std::ssize(base.layers()); ++i) {
    const bool deeper = base.cell_size_of(i) == base.cell_size_of(layer_) && base.layers()[i].shape.size > 1;
    if (deeper || base.cell_size_of(i) > base.cell_size_of(layer_)) layer_ = i;
  }
}

void SelfDistillation::add_head_to(FloatNetwork& network) const {
  const std::vector<float>& units = base_.layers()[layer_].units;
  FloatLayer& head = add_head(network, layer_ + 1, static_cast<int>(units.size()), 1);
  for (int c = 0; c < head.shape.channels; ++c) head.row(c)[c] = kByte / units[c];
}

net::Map SelfDistillation::goal_for(const cv::Mat& pixels) const {
  std::vector<net::Map> maps;
  base_.run(planes_of(pixels), maps);
  return std::move(maps[layer_]);
}

float SelfDistillation::loss(const net::Map& goal, std::span<float> cells) const {
  const int channels = base_.layers()[layer_].shape.channels;
  const auto side = static_cast<int>(std::lround(std::sqrt(static_cast<double>(cells.size()) / channels)));
  const float weight = 1 / static_cast<float>(channels);
  float loss = 0;
  for (int y = 0; y < side; ++y) {
    const std::span<float> row = cells.subspan(y * side * channels, side * channels);
    const int known = y < goal.rows ? goal.columns * channels : 0;
    for (int i = 0; i < known; ++i) {
      const float error = row[i] - kByte * static_cast<float>(goal.at(0, y)[i]);
      loss += weight * error * error;
      row[i] = 2 * weight * error;
    }
    std::fill(row.begin() + known, row.end(), 0.F);
  }
  return loss;
}

}  // namespace subcat::train
