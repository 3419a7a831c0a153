#include "detect/net/network.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <numeric>
#include <utility>

#include "detect/validation.h"

namespace subcat::net {
namespace {

// A thread takes about this many multiply-adds at a time.
constexpr int64_t kTaskWork = 4'000'000;

constexpr int kDepthwiseCost = 4;  // One of its multiply-adds takes as long as this many others.

// A level is run in strips of about this many pixels, which bounds the memory of its maps.
constexpr int kStripPixels = 330'000;
constexpr int kLeastStripHeight = 128;

bool all_within(const std::vector<float>& values, size_t count, float least, float most) {
  return values.size() == count &&
         std::ranges::all_of(values, [&](float value) { return value >= least && value <= most; });
}

// Keeps the rows from `oldest` on, and makes room up to `end` and for the rim below that.
void slide(Map& map, int oldest, int end, const std::vector<uint8_t>& zero_cell) {
  const auto clear = [&](size_t from, size_t to) {
    for (; from < to; from += zero_cell.size()) std::ranges::copy(zero_cell, &map.bytes[from]);
  };
  if (oldest > map.first_row && oldest < map.rows_done)
    std::copy(map.at(-Map::kRim, oldest), map.at(-Map::kRim, map.rows_done), map.bytes.data());
  map.first_row = std::clamp(oldest, map.first_row, map.rows_done);
  const size_t known = map.bytes.size();
  const size_t needed = map.offset(-Map::kRim, end + Map::kRim);
  map.bytes.resize(std::max(known, needed));
  const size_t rim = Map::kRim * zero_cell.size();
  for (size_t row = known; row < needed; row += map.stride()) {
    clear(row, row + rim);
    clear(row + map.stride() - rim, row + map.stride());
  }
  if (map.first_row < 0) clear(0, map.offset(-Map::kRim, 0));
  if (end == map.rows) clear(map.offset(-Map::kRim, end), needed);
}

}  // namespace

Network::Network(std::vector<Layer> layers, int finest_level, int level_step, float largest_size)
    : layers_(std::move(layers)),
      finest_level_(finest_level),
      level_step_(level_step),
      largest_size_(largest_size) {
  std::ranges::transform(layers_, std::back_inserter(shapes_), &Layer::shape);
  check_shapes(shapes_);
  outputs_ = outputs_of(shapes_);
  for (const Layer& layer : layers_) pack(layer);
  for (const int index : outputs_)
    require(layers_[index].units == output_units(), "the outputs differ in their units");
}

int Network::finest_cell_size() const {
  return cell_size_of(std::ranges::min(outputs_, {}, [&](int layer) { return cell_size_of(layer); }));
}

void Network::pack(const Layer& layer) {
  const auto [input, channels, size, stride, skip, depthwise, linear, output] = layer.shape;
  Packed packed{input == 0 ? kFoldedChannels : shapes_[input - 1].channels,
                net::cell_size_of(shapes_, static_cast<int>(packed_.size()) + 1)};
  const int fan_in = size * size * (depthwise ? 1 : packed.inputs);
  require(std::ssize(layer.weights) == channels * fan_in && all_within(layer.scales, channels, 0, 1e6F) &&
              all_within(layer.biases, channels, -1e9F, 1e9F) &&
              all_within(layer.units, channels, 1e-9F, 1e6F) &&
              all_within(layer.zero_points, linear ? channels : 0, 0, kernels::kMostActivation),
          "a layer's weights do not fit its shape, or are out of range");

  packed.weights = depthwise ? kernels::pack_depthwise(layer.weights, size)
                             : kernels::PackedWeights(layer.weights, channels);
  const std::vector<uint8_t> zero =
      input == 0 ? std::vector<uint8_t>(kFoldedChannels, kGreyByte) : packed_[input - 1].zero_cell;
  for (int c = 0; c < channels; ++c) {
    int at_zero = 0;
    for (const int8_t *weight = &layer.weights[c * fan_in], *end = weight + fan_in; weight != end;
         weight += depthwise ? 1 : packed.inputs)
      at_zero += depthwise ? *weight * zero[c] : std::inner_product(zero.begin(), zero.end(), weight, 0);
    packed.gains.push_back(layer.scales[c] / layer.units[c]);
    packed.biases.push_back((layer.biases[c] - layer.scales[c] * static_cast<float>(at_zero)) /
                                layer.units[c] +
                            layer.zero_point(c));
    packed.zero_cell.push_back(static_cast<uint8_t>(layer.zero_point(c)));
    if (skip == LayerShape::kNoSkip) continue;
    packed.skip_gains.push_back(layers_[skip - 1].units[c] / layer.units[c]);
    packed.biases.back() -= packed.skip_gains.back() * layers_[skip - 1].zero_point(c);
  }
  packed_.push_back(std::move(packed));
}

void Network::run_rows(int index, const RgbImage& picture, int first, int end, std::vector<Map>& maps) const {
  const auto [input, channels, size, stride, skip, depthwise, linear, is_output] = shapes_[index];
  const Packed& packed = packed_[index];
  Map& output = maps[index];
  const int reach = size / 2;
  kernels::ConvolutionRow row{.step = stride * packed.inputs,
                              .window_rows = size,
                              .window_bytes = size * packed.inputs,
                              .channels = channels,
                              .weights = packed.weights.data(),
                              .gains = packed.gains.data(),
                              .biases = packed.biases.data(),
                              .skip_gains = packed.skip_gains.data(),
                              .skip_shift = skip == LayerShape::kNoSkip ? 0 : skip_shift_of(index),
                              .columns = output.columns,
                              .depthwise = depthwise};
  // The folded picture is the largest map by far, so only the rows of one window are ever made.
  Map window{stride * output.columns, size, kFoldedChannels, {}, 0};
  if (input == 0) window.bytes.assign(window.stride() * size, kGreyByte);
  row.input_stride = input == 0 ? window.stride() : maps[input - 1].stride();
  for (int y = first; y < end; ++y) {
    if (input == 0) {
      const int kept = y == first ? 0 : std::max(size - stride, 0);
      std::memmove(window.bytes.data(), window.bytes.data() + (size - kept) * window.stride(),
                   kept * window.stride());
      for (int i = std::max(kept, reach - y * stride); i < size; ++i)
        kernels::fold_row(picture, y * stride - reach + i, window.columns, window.at(0, i));
    }
    row.input = input == 0 ? window.at(-reach, 0) : maps[input - 1].at(-reach, y * stride - reach);
    if (skip != LayerShape::kNoSkip) row.skip = maps[skip - 1].at(0, y >> row.skip_shift);
    row.output = output.at(0, y);
    kernels::convolve(row);
  }
}

void Network::begin(const RgbImage& picture, std::vector<Map>& maps) const {
  maps.resize(layers_.size());
  for (int i = 0; i < std::ssize(layers_); ++i) {
    const int columns = padded_cells(picture.width(), cell_size_of(i));
    const int channels = shapes_[i].channels;
    // The rims at the sides are never written, so they stay right if the rows keep their length.
    if (maps[i].columns != columns || maps[i].channels != channels) maps[i].bytes.clear();
    maps[i] = {columns, padded_cells(picture.height(), cell_size_of(i)), channels, std::move(maps[i].bytes)};
  }
}

void Network::run_strip(const RgbImage& picture, int height, std::vector<Map>& maps) const {
  const int count = static_cast<int>(maps.size());
  std::vector<int> oldest(count, INT_MAX);
  std::vector<int> end(count);
  for (const int index : outputs_) end[index] = height / cell_size_of(index);
  for (int i = count - 1; i >= 0; --i) {
    const LayerShape& shape = shapes_[i];
    const int first = maps[i].rows_done;
    // A map that nothing reads is still given whole by `run`.
    end[i] = height >= picture.height() ? maps[i].rows : std::clamp(end[i], first, maps[i].rows);
    slide(maps[i], first == 0 ? -Map::kRim : oldest[i], end[i], packed_[i].zero_cell);
    if (first == maps[i].rows) continue;
    const auto needs = [&](int map, int from, int to) {
      oldest[map - 1] = std::min(oldest[map - 1], from);
      end[map - 1] = std::max(end[map - 1], to + 1);
    };
    if (shape.input > 0)
      needs(shape.input, first * shape.stride - shape.size / 2, (end[i] - 1) * shape.stride + shape.size / 2);
    if (shape.skip != LayerShape::kNoSkip)
      needs(shape.skip, first >> skip_shift_of(i), (end[i] - 1) >> skip_shift_of(i));
  }
  for (int i = 0; i < count; ++i) {
    const int64_t row_work =
        maps[i].columns * std::ssize(layers_[i].weights) * (shapes_[i].depthwise ? kDepthwiseCost : 1);
    tbb::parallel_for(
        tbb::blocked_range(std::exchange(maps[i].rows_done, end[i]), end[i],
                           static_cast<size_t>(1 + kTaskWork / row_work)),
        [&](const tbb::blocked_range<int>& own) { run_rows(i, picture, own.begin(), own.end(), maps); });
  }
}

void Network::run(const RgbImage& picture, std::vector<Map>& maps) const {
  begin(picture, maps);
  run_strip(picture, picture.height(), maps);
}

void Network::compute(const RgbImage& picture, std::vector<Map>& maps, std::span<FeatureMap> features) const {
  begin(picture, maps);
  const int strip = std::max(kStripPixels / picture.width(), kLeastStripHeight);
  std::vector<int> copied(outputs_.size());
  for (int height = 0; height < picture.height();) {
    run_strip(picture, height += strip, maps);
    for (size_t i = 0; i < outputs_.size(); ++i) {
      const Map& map = maps[outputs_[i]];
      if (height == strip) features[i].reshape(map.columns, map.rows);
      for (int& y = copied[i]; y < map.rows_done; ++y)
        std::copy_n(map.at(0, y), map.columns * map.channels, features[i].at({0, y}));
    }
  }
}

std::string Network::describe() const {
  size_t weights = 0;
  for (const Layer& layer : layers_) weights += layer.weights.size();
  return fmt::format("net, {} layers with {} weights", layers_.size(), weights);
}

bool Network::equals(const Backend& other) const {
  const auto* same = dynamic_cast<const Network*>(&other);
  return same && std::tie(finest_level_, level_step_, largest_size_, layers_) ==
                     std::tie(same->finest_level_, same->level_step_, same->largest_size_, same->layers_);
}

}  // namespace subcat::net
