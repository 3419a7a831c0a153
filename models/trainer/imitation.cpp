#include "imitation.h"

namespace subcat::train {
namespace {

constexpr SizeBand kBand{12, 125};

}  // namespace

Imitation::Imitation(const std::vector<Picture>& pictures, const std::filesystem::path& maps)
    : pictures_(pictures),
      store_(pictures, std::vector<float>(pictures.size(), 1), size_t{8} << 30),
      teacher_(pictures, maps) {
  // Small pictures have less to teach.
  for (int i = 0; i < std::ssize(pictures); ++i)
    draws_.insert(draws_.end(), pictures[i].width * pictures[i].height < 100'000 ? 1 : 3, i);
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
  randomize(add_head(network, 10, Teacher::kChannels, 1), 0.02F, random);
  return network;
}

Example Imitation::operator()(Random& random) const {
  const int index = draws_[random.between(0, static_cast<int>(draws_.size()) - 1)];
  const Picture& picture = pictures_[index];
  const cv::Size size(picture.width, picture.height);
  const float covering = static_cast<float>(kBatch.side) / std::sqrt(static_cast<float>(size.area()));
  // Small, as the pyramid shows objects at about 5 cells.
  const float scale = covering * std::exp2(random.uniform(-0.35F, 1.2F));
  CropView view = random_view(size, whole_of(size), scale, kBatch.side, random);
  Example example{cut(store_.at_least(index, scale), size, view)};
  vary_light(example.pixels, random);
  if (random.between(0, 3) == 0) degrade(example.pixels, random);
  // Things that nobody labelled are objects too, so only pictures with many kinds of label give background.
  CropTruth truth{kBatch.side / net::kCellSize, {}, picture.use == Use::kEverything, example.pixels.size()};
  for (const Object& object : picture.objects)
    add_target(truth, object, 0, object.box.width > 0.75F * object.box.height ? 1 : 0, view, kBand);
  example.loss = [this, pieces = std::vector{Piece(index, size, view)},
                  truth](std::span<const std::span<float>> heads) {
    return kObjective(truth, heads[0]) +
           teacher_.loss(pieces, truth, net::kCellSize, heads[0], kObjective.outputs(), 3) +
           teacher_.loss(pieces, truth, net::kCoarsestCell, heads[1], 0, 6);
  };
  return example;
}

}  // namespace subcat::train
