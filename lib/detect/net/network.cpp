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

// A level is run in strips of about this many pixels, which bounds the memory of its maps.
constexpr int kStripPixels = 330'000;
constexpr int kLeastStripRows = 8;

bool all_within(const std::vector<float>& values, size_t count, float least, float most) {
  return values.size() == count &&
         std::ranges::all_of(values, [&](float value) { return value >= least && value <= most; });
}

// Keeps the rows from `oldest` on, and makes room up to `end` and for the rim below that.
void slide(Map& map, int oldest, int end) {
  if (oldest > map.first_row && oldest < map.rows_done)
    std::copy(map.at(-1, oldest), map.at(-1, map.rows_done), map.bytes.data());
  map.first_row = std::clamp(oldest, map.first_row, map.rows_done);
  map.bytes.resize(std::max<size_t>(map.bytes.size(), map.offset(-1, end + 1)));
  if (map.first_row < 0) std::fill_n(map.at(-1, -1), map.stride(), 0);
  if (end == map.rows) std::fill_n(map.at(-1, end), map.stride(), 0);
}

}  // namespace

int cell_size_of(std::span<const LayerShape> shapes, int map) {
  return map == 0 ? 2 : shapes[map - 1].stride * cell_size_of(shapes, shapes[map - 1].input);
}

void check_shapes(std::span<const LayerShape> shapes) {
  require(!shapes.empty() && shapes.size() <= kMaxLayers,
          fmt::format("a network has 1 to {} layers", kMaxLayers));
  for (int index = 0; index < std::ssize(shapes); ++index) {
    const auto [input, channels, size, stride, skip] = shapes[index];
    require(input >= std::min(index, 1) && input <= index, "a layer reads a map that is not there");
    require(channels > 0 && channels <= kMaxChannels && channels % kernels::kConvolutionBlock == 0 &&
                (size == 1 || size == 3) && (stride == 1 || stride == 2),
            "a layer has an unsupported shape");
    const int cell_size = cell_size_of(shapes, index + 1);
    require(cell_size <= kCoarsestCell && cell_size >= 4, "a layer has cells of an unsupported size");
    require(
        skip == LayerShape::kNoSkip || (skip >= 1 && skip <= index && shapes[skip - 1].channels == channels &&
                                        cell_size_of(shapes, skip) == (skip == input ? 1 : 2) * cell_size),
        "a layer skips from a map that does not fit");
  }
  require(cell_size_of(shapes, static_cast<int>(shapes.size())) == kCellSize,
          "a network ends in cells of another size");
  require(shapes.back().channels % kChannelGroup == 0, "the last layer's channels must be a multiple of 32");
}

Network::Network(std::vector<Layer> layers, int finest_level, int level_step)
    : layers_(std::move(layers)), finest_level_(finest_level), level_step_(level_step) {
  std::ranges::transform(layers_, std::back_inserter(shapes_), &Layer::shape);
  check_shapes(shapes_);
  for (const Layer& layer : layers_) pack(layer);
}

void Network::pack(const Layer& layer) {
  const auto [input, channels, size, stride, skip] = layer.shape;
  Packed packed{input == 0 ? kFoldedChannels : layers_[input - 1].shape.channels};
  const int fan_in = size * size * packed.inputs;
  require(std::ssize(layer.weights) == channels * fan_in && all_within(layer.scales, channels, 0, 1e6F) &&
              all_within(layer.biases, channels, -1e9F, 1e9F) &&
              all_within(layer.units, channels, 1e-9F, 1e6F),
          "a layer's weights do not fit its shape, or are out of range");

  packed.weights = {layer.weights, channels};
  for (int c = 0; c < channels; ++c) {
    const int8_t* own = &layer.weights[c * fan_in];
    const int at_grey = input == 0 ? kGreyByte * std::accumulate(own, own + fan_in, 0) : 0;
    packed.gains.push_back(layer.scales[c] / layer.units[c]);
    packed.biases.push_back((layer.biases[c] - layer.scales[c] * static_cast<float>(at_grey)) /
                            layer.units[c]);
    if (skip != LayerShape::kNoSkip) packed.skip_gains.push_back(layers_[skip - 1].units[c] / layer.units[c]);
  }
  packed_.push_back(std::move(packed));
}

void Network::run_rows(int index, const RgbImage& picture, int first, int end, std::vector<Map>& maps) const {
  const auto [input, channels, size, stride, skip] = layers_[index].shape;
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
                              .skip_shift = skip == input ? 0 : 1,
                              .columns = output.columns};
  // The folded picture is the largest map by far, so only the rows of one window are ever made.
  Map window{stride * output.columns, size, kFoldedChannels};
  if (input == 0) window.bytes.assign(window.stride() * size, kGreyByte);
  row.input_stride = input == 0 ? window.stride() : maps[input - 1].stride();
  for (int y = first; y < end; ++y) {
    if (input == 0) {
      const int kept = y == first ? 0 : std::max(size - stride, 0);
      std::memmove(window.bytes.data(), window.bytes.data() + (size - kept) * window.stride(),
                   kept * window.stride());
      for (int i = std::max(kept, reach - y * stride); i < size; ++i)
        kernels::fold_row(picture, y * stride - reach + i, window.columns, window.at(0, i - 1));
    }
    row.input = input == 0 ? window.at(-reach, -1) : maps[input - 1].at(-reach, y * stride - reach);
    if (skip != LayerShape::kNoSkip) row.skip = maps[skip - 1].at(0, y >> row.skip_shift);
    row.output = output.at(0, y);
    kernels::convolve(row);
  }
}

void Network::begin(const RgbImage& picture, std::vector<Map>& maps) const {
  maps.resize(layers_.size());
  for (int i = 0; i < std::ssize(layers_); ++i) {
    const int columns = padded_cells(picture.width(), cell_size_of(i));
    const int channels = layers_[i].shape.channels;
    // The rims at the sides are never written, so they are still zeros if the rows keep their length.
    if (maps[i].columns != columns || maps[i].channels != channels) maps[i].bytes.clear();
    maps[i] = {columns, padded_cells(picture.height(), cell_size_of(i)), channels, std::move(maps[i].bytes)};
  }
}

void Network::run_strip(const RgbImage& picture, int rows, std::vector<Map>& maps) const {
  const int count = static_cast<int>(maps.size());
  std::vector<int> oldest(count, INT_MAX);
  std::vector<int> end(count);
  end.back() = rows;
  for (int i = count - 1; i >= 0; --i) {
    const auto [input, channels, size, stride, skip] = layers_[i].shape;
    const int first = maps[i].rows_done;
    // A map that nothing reads is still given whole by `run`.
    end[i] = rows >= maps.back().rows ? maps[i].rows : std::clamp(end[i], first, maps[i].rows);
    slide(maps[i], first == 0 ? -1 : oldest[i], end[i]);
    const auto needs = [&](int map, int from, int to) {
      oldest[map - 1] = std::min(oldest[map - 1], from);
      end[map - 1] = std::max(end[map - 1], to + 1);
    };
    const int shift = skip == input ? 0 : 1;
    if (input > 0) needs(input, first * stride - size / 2, (end[i] - 1) * stride + size / 2);
    if (skip != LayerShape::kNoSkip) needs(skip, first >> shift, (end[i] - 1) >> shift);
  }
  for (int i = 0; i < count; ++i) {
    const auto rows_at_once =
        static_cast<size_t>(1 + kTaskWork / (maps[i].columns * std::ssize(layers_[i].weights)));
    tbb::parallel_for(
        tbb::blocked_range(std::exchange(maps[i].rows_done, end[i]), end[i], rows_at_once),
        [&](const tbb::blocked_range<int>& own) { run_rows(i, picture, own.begin(), own.end(), maps); });
  }
}

void Network::run(const RgbImage& picture, std::vector<Map>& maps) const {
  begin(picture, maps);
  run_strip(picture, maps.back().rows, maps);
}

void Network::compute(const RgbImage& picture, std::vector<Map>& maps, FeatureMap& features) const {
  begin(picture, maps);
  const Map& last = maps.back();
  features.reshape(last.columns, last.rows);
  const int strip_rows = std::max(kStripPixels / (last.columns * kCellSize * kCellSize), kLeastStripRows);
  for (int y = 0; y < features.rows(); ++y) {
    if (y == last.rows_done) run_strip(picture, y + strip_rows, maps);
    std::copy_n(last.at(0, y), features.columns() * features.channels(), features.at({0, y}));
  }
}

std::string Network::describe() const {
  size_t weights = 0;
  for (const Layer& layer : layers_) weights += layer.weights.size();
  return fmt::format("net, {} layers with {} weights", layers_.size(), weights);
}

bool Network::equals(const Backend& other) const {
  const auto* same = dynamic_cast<const Network*>(&other);
  return same && std::tie(finest_level_, level_step_, layers_) ==
                     std::tie(same->finest_level_, same->level_step_, same->layers_);
}

}  // namespace subcat::net
