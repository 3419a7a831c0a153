#include "imitation.h"

#include <glib.h>

#include <numeric>

#include "io/files.h"
#include "subcat/error.h"

namespace subcat::train {
namespace {

constexpr int kTeacherChannels = 128;
constexpr float kTeacherUnit = 1.F / 16;
constexpr size_t kLargestFile = size_t{1} << 28;
constexpr SizeBand kBand{12, 125};

}  // namespace

Imitation::Imitation(const std::vector<Picture>& pictures, const std::filesystem::path& maps)
    : pictures_(pictures), store_(pictures, std::vector<float>(pictures.size(), 1), size_t{8} << 30) {
  for (const Picture& picture : pictures) {
    const std::string content = read_file(picture.path, kLargestFile);
    g_autofree char* name = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, reinterpret_cast<const guchar*>(content.data()), content.size());
    const std::string bytes = read_file(maps / name, kLargestFile);
    std::array<int32_t, 3> size{};
    const size_t header = bytes.copy(reinterpret_cast<char*>(size.data()), sizeof(size));
    if (size[0] < 1 || size[1] < 1 || bytes.size() - header != size_t{kTeacherChannels} * size[0] * size[1])
      throw Error(maps / name, "not a map of the teacher");
    // Small pictures have less to teach.
    draws_.insert(draws_.end(), picture.width * picture.height < 100'000 ? 1 : 3,
                  static_cast<int>(maps_.size()));
    maps_.push_back({size[0], size[1], bytes.substr(header)});
  }
}

FloatNetwork Imitation::untrained_network() {
  const std::vector<net::LayerShape> shapes = {
      {0, 16, 3, 2},  {1, 32, 3, 2},     {2, 32, 3, 1, 2},                     // To stride 8.
      {3, 64, 3, 2},  {4, 64, 3, 1, 4},  {5, 64, 3, 1, 5},  {6, 64, 3, 1, 6},  // 16.
      {7, 128, 3, 2}, {8, 128, 3, 1, 8}, {9, 128, 3, 1, 9},                    // 32.
      {10, 64, 1, 1}, {7, 64, 3, 1, 11}, {12, 64, 3, 1, 12}};                  // Both, at 16.
  FloatNetwork network;
  Random random{0};
  for (const net::LayerShape& shape : shapes)
    randomize(add_layer(network, shape), shape.skip == shape.input ? 0.3F : 0.9F, random);
  FloatLayer& head = add_head(network, 13, 96, 3);
  randomize(head, 0.02F, random);
  for (int i = 0; i < kObjective.outputs(); i += kTemplateOutputs) head.bias[i] = -4.5F;
  randomize(add_head(network, 10, kTeacherChannels, 1), 0.02F, random);
  return network;
}

// The teacher saw each picture once. Its features change little with scale, light and mirroring, so they are
// interpolated to wherever the cells of this crop lie.
float Imitation::imitation_loss(int picture, const CropView& view, int cell_size, std::span<float> cells,
                                int first, float weight) const {
  const TeacherMap& map = maps_[picture];
  const int side = view.side / cell_size;
  const int pitch = static_cast<int>(cells.size()) / (side * side);
  const int count = pitch - first;
  const auto share_of = [&](int cell, float scale, float shift, int length) {
    return ((static_cast<float>(cell) + 0.5F) * static_cast<float>(cell_size) - shift) / scale /
           static_cast<float>(length);
  };
  weight /= static_cast<float>(count);
  std::vector<float> squares(count);
  for (int cell = 0; cell < side * side; ++cell) {
    float* values = &cells[cell * pitch + first];
    const float x = share_of(cell % side, view.scale_x, view.shift_x, pictures_[picture].width);
    const float y = share_of(cell / side, view.scale_y, view.shift_y, pictures_[picture].height);
    if (std::min(x, y) < 0 || std::max(x, y) > 1) {
      std::fill_n(values, count, 0.F);
      continue;
    }
    const float u = std::max(x * static_cast<float>(map.columns) - 0.5F, 0.F);
    const float v = std::max(y * static_cast<float>(map.rows) - 0.5F, 0.F);
    for (int corner = 0; corner < 4; ++corner) {
      const int column = static_cast<int>(u) + corner % 2;
      const int row = static_cast<int>(v) + corner / 2;
      const float share = kTeacherUnit * (1 - std::abs(u - static_cast<float>(column))) *
                          (1 - std::abs(v - static_cast<float>(row)));
      const auto* seen = reinterpret_cast<const int8_t*>(
          &map.bytes[(std::min(row, map.rows - 1) * map.columns + std::min(column, map.columns - 1)) *
                     size_t{kTeacherChannels}]);
      for (int c = 0; c < count; ++c) values[c] -= share * static_cast<float>(seen[c]);
    }
    for (int c = 0; c < count; ++c) {
      squares[c] += values[c] * values[c];
      values[c] *= 2 * weight;
    }
  }
  return weight * std::accumulate(squares.begin(), squares.end(), 0.F);
}

Example Imitation::operator()(Random& random) const {
  const int index = draws_[random.between(0, static_cast<int>(draws_.size()) - 1)];
  const Picture& picture = pictures_[index];
  const cv::Size size(picture.width, picture.height);
  const float covering = static_cast<float>(kBatch.side) / std::sqrt(static_cast<float>(size.area()));
  // Small, as the pyramid shows objects at about 5 cells.
  const float scale = covering * std::exp2(random.uniform(-0.35F, 1.2F));
  CropView view = random_view(size, {0, 0, static_cast<float>(size.width), static_cast<float>(size.height)},
                              scale, kBatch.side, random);
  Example example{cut(store_.at_least(index, scale), size, view)};
  vary_light(example.pixels, random);
  if (random.between(0, 3) == 0) degrade(example.pixels, random);
  // Things that nobody labelled are objects too, so only pictures with many kinds of label give background.
  CropTruth truth{kBatch.side / net::kCellSize, {}, picture.use == Use::kEverything, example.pixels.size()};
  for (const Object& object : picture.objects)
    add_target(truth, object, 0, object.box.width > 0.75F * object.box.height ? 1 : 0, view, kBand);
  example.loss = [this, index, view, truth](std::span<const std::span<float>> heads) {
    return kObjective(truth, heads[0]) +
           imitation_loss(index, view, net::kCellSize, heads[0], kObjective.outputs(), 3) +
           imitation_loss(index, view, net::kCoarsestCell, heads[1], 0, 6);
  };
  return example;
}

}  // namespace subcat::train
