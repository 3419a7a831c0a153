#include "features/net/network.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <numeric>
#include <utility>

#include "kernels/convolve.h"
#include "subcat/error.h"

namespace subcat::net {
namespace {

// A thread takes about this many multiply-adds at a time.
constexpr int64_t kTaskWork = 4'000'000;

// A level is run in strips of about this many pixels, which bounds the memory of its maps.
constexpr int kStripPixels = 330'000;
constexpr int kLeastStripRows = 8;

struct NetworkScratch : FeatureExtractor::Scratch {
  RgbImage picture;
  std::vector<Map> maps;
};

void require(bool condition, std::string_view rule) {
  if (!condition) throw Error(fmt::format("invalid model: {}", rule));
}

FeatureTraits traits_of(const std::vector<Layer>& layers, int finest_level, int level_step) {
  require(!layers.empty() && layers.size() <= kMaxLayers,
          fmt::format("a network has 1 to {} layers", kMaxLayers));
  constexpr int kContext = 12;
  constexpr float kLargestObject = 7.8F;
  return {.kind = Network::kKind,
          .cell_size = kCellSize,
          .channels = layers.back().shape.channels,
          .scale = 64,
          .context = kContext,
          .needs_color = true,
          .finest_level = finest_level,
          .level_step = level_step,
          .whole_levels = true,
          .largest_object = kLargestObject};
}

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

Network::Network(std::vector<Layer> layers, int finest_level, int level_step)
    : FeatureExtractor(traits_of(layers, finest_level, level_step)), layers_(std::move(layers)) {
  for (const Layer& layer : layers_) pack(layer);
  require(packed_.back().cell_size == kCellSize, "a network ends in cells of another size");
}

void Network::pack(const Layer& layer) {
  using kernels::kConvolutionBlock;
  const auto [input, channels, size, stride, skip] = layer.shape;
  const int index = static_cast<int>(packed_.size());
  require(input >= std::min(index, 1) && input <= index, "a layer reads a map that is not there");
  require(channels > 0 && channels <= kMaxChannels && channels % kConvolutionBlock == 0 &&
              (size == 1 || size == 3) && (stride == 1 || stride == 2),
          "a layer has an unsupported shape");
  Packed packed{input == 0 ? kFoldedChannels : layers_[input - 1].shape.channels,
                stride * (input == 0 ? 2 : packed_[input - 1].cell_size)};
  require(packed.cell_size <= kCoarsestCell && packed.cell_size >= 4,
          "a layer has cells of an unsupported size");
  require(skip == LayerShape::kNoSkip ||
              (skip >= 1 && skip <= index && layers_[skip - 1].shape.channels == channels &&
               packed_[skip - 1].cell_size == (skip == input ? 1 : 2) * packed.cell_size),
          "a layer skips from a map that does not fit");
  const int fan_in = size * size * packed.inputs;
  require(std::ssize(layer.weights) == channels * fan_in && all_within(layer.scales, channels, 0, 1e6F) &&
              all_within(layer.biases, channels, -1e9F, 1e9F) &&
              all_within(layer.units, channels, 1e-9F, 1e6F),
          "a layer's weights do not fit its shape, or are out of range");

  packed.lines.resize(layer.weights.size() / sizeof(Packed::Line));
  for (int c = 0; c < channels; ++c) {
    const int8_t* own = &layer.weights[c * fan_in];
    for (int i = 0; i < fan_in; i += 4)
      std::memcpy(&packed.lines[(c / kConvolutionBlock * fan_in + i) / 4].weights[c % kConvolutionBlock * 4],
                  own + i, 4);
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
                              .weights = reinterpret_cast<const int8_t*>(packed.lines.data()),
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

int Network::cells_at_level(int side, int level) const {
  return padded_cells(side_at_level(side, level), kCellSize);
}

std::unique_ptr<FeatureExtractor::Scratch> Network::make_scratch() const {
  return std::make_unique<NetworkScratch>();
}

void Network::compute(const ScaledFrame& frame, int level, const CellArea& /*area*/, Scratch& scratch,
                      FeatureMap& features) const {
  auto& own = static_cast<NetworkScratch&>(scratch);
  frame.rgb(level, own.picture);
  begin(own.picture, own.maps);
  const Map& last = own.maps.back();
  const int strip_rows = std::max(kStripPixels / (last.columns * kCellSize * kCellSize), kLeastStripRows);
  for (int y = 0; y < features.rows(); ++y) {
    if (y == last.rows_done) run_strip(own.picture, y + strip_rows, own.maps);
    std::copy_n(last.at(0, y), features.columns() * features.channels(), features.at({0, y}));
  }
}

bool Network::has_parameters_of(const FeatureExtractor& other) const {
  return layers_ == static_cast<const Network&>(other).layers_;
}

}  // namespace subcat::net
