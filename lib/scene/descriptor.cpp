#include "scene/descriptor.h"

#include <algorithm>
#include <array>

#include "scene/pooled_maps.h"
#include "subcat/hog.h"

namespace subcat {
namespace {

using Eigen::Index;

constexpr int kBands = SceneFeatures::kRegions - 1;
constexpr int kWordLength = SceneFeatures::kWordLength;

// Whether `count` pixels, `step` bytes apart, are one dark tone, as the bars around a letterboxed picture
// are.
bool is_bar(const uint8_t* pixels, int count, ptrdiff_t step) {
  constexpr int kDark = 24;
  constexpr int kNoise = 3;
  for (int i = 0; i < count; ++i) {
    if (pixels[i * step] > kDark || std::abs(pixels[i * step] - pixels[0]) > kNoise) return false;
  }
  return true;
}

// Bars come in pairs; a night sky does not.
template <typename IsBar>
int bar_width(int size, const IsBar& bar_at) {
  int width = 0;
  while (width < size / 3 && bar_at(width) && bar_at(size - 1 - width)) ++width;
  return width > 0 && size > 12 ? width + 1 : width;
}

// The widths of the bars at the left and at the top.
std::pair<int, int> find_bars(const ImageView& image) {
  const int top = bar_width(image.height, [&](int y) { return is_bar(image.row(y), image.width, 1); });
  const int left =
      bar_width(image.width, [&](int x) { return is_bar(image.data + x, image.height, image.stride); });
  return {left, top};
}

}  // namespace

int SceneFeatures::length() const {
  return gist_length() + hog_length() + (network ? pooled_length(*net::as_network(*network)) : 0);
}

Image scene_square(const ImageView& image, int side) {
  const auto [left, top] = find_bars(image);
  return resized(image.crop(left, top, image.width - 2 * left, image.height - 2 * top), side, side);
}

HogPatches hog_patches(const ImageView& square) {
  std::array<FeatureMap, 2> maps;
  compute_hog(square, 4, maps[0]);
  compute_hog(square, 8, maps[1]);
  Index count = 0;
  for (const FeatureMap& map : maps) count += Index{map.columns() - 1} * (map.rows() - 1);
  HogPatches result{RowMatrix(count, SceneFeatures::kPatchLength), {}};
  float* out = result.patches.data();
  for (const FeatureMap& map : maps) {
    for (int y = 0; y + 1 < map.rows(); ++y) {
      for (int x = 0; x + 1 < map.columns(); ++x) {
        for (const int row : {y, y + 1}) {
          std::array<uint8_t, size_t{2} * kChannels>
              cells;  // A copy cannot alias `out`, so the loop vectorises.
          std::copy_n(map.at({x, row}), cells.size(), cells.begin());
          for (const uint8_t value : cells) *out++ = static_cast<float>(value) / kFeatureScale;
        }
        result.bands.push_back(y * kBands / (map.rows() - 1));
      }
    }
  }
  return result;
}

SceneDescriptor::SceneDescriptor(SceneFeatures features)
    : features_(std::move(features)), gist_(features_.gist_size, features_.gist_blocks) {}

// VLAD: for each word, the sum of the differences from it of the patches that are nearest to it.
void SceneDescriptor::encode_patches(const ImageView& square, float* out) const {
  const Index count = std::ssize(features_.words) / kWordLength;
  const Eigen::Map<const RowMatrix> projection(features_.projection.data(), SceneFeatures::kPatchLength,
                                               kWordLength);
  const Eigen::Map<const RowMatrix> words(features_.words.data(), count, kWordLength);
  const HogPatches found = hog_patches(square);
  const RowMatrix reduced = times(found.patches, projection);
  RowMatrix nearness = times(reduced, words.transpose());
  nearness.rowwise() -= Eigen::RowVectorXf(words.rowwise().squaredNorm() / 2);

  Eigen::Map<RowMatrix> sums(out, SceneFeatures::kRegions * count, kWordLength);
  sums.setZero();
  for (Index i = 0; i < reduced.rows(); ++i) {
    const float* row = &nearness(i, 0);
    const Index word = std::min(std::find(row, row + count, nearness.row(i).maxCoeff()) - row, count - 1);
    sums.row((1 + found.bands[i]) * count + word) += reduced.row(i) - words.row(word);
  }
  for (Index band = 1; band <= kBands; ++band) sums.topRows(count) += sums.middleRows(band * count, count);
  sums = sums.array().sign() * sums.array().abs().sqrt();
  // Keeps one common texture from outweighing all the others.
  for (auto word : sums.rowwise()) word /= std::sqrt(word.norm() + 1e-3F);
  for (Index region = 0; region < SceneFeatures::kRegions; ++region) {
    auto part = sums.middleRows(region * count, count);
    part /= std::max(part.norm(), 1e-6F);
  }
}

SceneView SceneDescriptor::view(const FrameView& frame) const {
  const int side = features_.side;
  Image scratch;
  const ImageView grey = luma(frame, scratch);
  SceneView result{scene_square(grey, side)};
  if (features_.network && !features_.color) result.color.planes.fill(result.square);
  if (!features_.color) return result;
  // The bars are cut off after the scaling, where no plane is subsampled.
  const auto [left, top] = find_bars(grey);
  const int across = side * left / (grey.width - 2 * left);
  const int down = side * top / (grey.height - 2 * top);
  result.color = resized_rgb(frame, side + 2 * across, side + 2 * down);
  for (Image& plane : result.color.planes) plane = Image(plane.view().crop(across, down, side, side));
  return result;
}

Eigen::VectorXf SceneDescriptor::describe(const SceneView& view) const {
  const ImageView square = view.square.view();
  Eigen::VectorXf result(features_.length());
  const std::vector<float> gist = gist_.compute(square);
  std::transform(gist.begin(), gist.end(), result.begin(), [](float energy) { return std::sqrt(energy); });
  if (!features_.words.empty()) encode_patches(square, &result[features_.gist_length()]);
  if (features_.network)
    pool_maps(*net::as_network(*features_.network), view.color,
              &result[features_.gist_length() + features_.hog_length()]);
  return result;
}

}  // namespace subcat
