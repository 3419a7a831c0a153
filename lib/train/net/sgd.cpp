#include "train/net/sgd.h"

#include <tbb/parallel_for.h>

#include <cstring>
#include <numeric>

namespace subcat::train {
namespace {

void approach(std::vector<float>& average, const std::vector<float>& values, float share) {
  for (size_t i = 0; i < values.size(); ++i) average[i] += share * (values[i] - average[i]);
}

}  // namespace

Sgd::Sgd(FloatNetwork network, const BatchShape& batch, int ema_steps, int seed, int frozen_layers)
    : network_(std::move(network)),
      gradient_(zeros_like(network_)),
      ema_(network_),
      optimizers_(network_.begin(), network_.end()),
      batch_(batch),
      ema_steps_(ema_steps),
      seed_(seed),
      frozen_(frozen_layers),
      passes_(network_, batch, frozen_layers) {}

float Sgd::step(const ExampleSource& source, const LearningRates& rates) {
  const int layers = static_cast<int>(network_.size());
  std::vector<float> losses(batch_.shards);
  tbb::parallel_for(0, batch_.shards, [&](int shard) {
    Random random{seed_, steps_, shard};
    std::vector<Example> examples;
    for (int crop = 0; crop < batch_.crops_each; ++crop)
      passes_.set_crop(shard, crop, examples.emplace_back(source(random)).pixels);
    passes_.forward(shard);
    for (int crop = 0; crop < batch_.crops_each; ++crop) {
      std::vector<std::span<float>> heads;
      for (int i = 0; i < layers; ++i) {
        if (network_[i].head) heads.push_back(passes_.head_output(shard, crop, i));
      }
      losses[shard] += examples[crop].loss(heads);
    }
    passes_.backward(shard);
  });
  const float share = 1 / static_cast<float>(std::min(1 + steps_ / 4, ema_steps_));
  tbb::parallel_for(frozen_, layers, [&](int i) {
    if (network_[i].tied) return;
    LearningRates own = rates;
    if (i < rates.backbone_layers) own.hidden *= rates.backbone_share, own.head *= rates.backbone_share;
    passes_.take_gradient(i, gradient_[i]);
    optimizers_[i].update(network_[i], gradient_[i], own, steps_);
    passes_.set_weights(i, network_[i]);
    approach(ema_[i].weights, network_[i].weights, share);
    approach(ema_[i].bias, network_[i].bias, share);
  });
  ++steps_;
  return std::accumulate(losses.begin(), losses.end(), 0.F) / static_cast<float>(batch_.crops());
}

std::vector<std::vector<float>*> Sgd::state() {
  std::vector<std::vector<float>*> all;
  for (size_t i = 0; i < network_.size(); ++i) {
    all.insert(all.end(), {&network_[i].weights, &network_[i].bias, &ema_[i].weights, &ema_[i].bias});
    std::ranges::copy(optimizers_[i].state(), std::back_inserter(all));
  }
  return all;
}

std::string Sgd::save() {
  std::string bytes(reinterpret_cast<const char*>(&steps_), sizeof(steps_));
  for (const auto* values : state())
    bytes.append(reinterpret_cast<const char*>(values->data()), sizeof(float) * values->size());
  return bytes;
}

bool Sgd::restore(std::string_view bytes) {
  if (bytes.size() != save().size()) return false;
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&steps_), sizeof(steps_)));
  for (auto* values : state())
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values->data()), sizeof(float) * values->size()));
  for (int i = 0; i < std::ssize(network_); ++i) {
    if (!network_[i].tied) passes_.set_weights(i, network_[i]);
  }
  return true;
}

}  // namespace subcat::train
