#include "train/net/distillation.h"

#include <glib.h>

#include <numeric>

#include "detect/net/layer_shape.h"
#include "io/files.h"
#include "subcat/error.h"

namespace subcat::train {

Distillation::Distillation(const std::vector<Picture>& pictures, const std::filesystem::path& maps) {
  constexpr size_t kLargestFile = size_t{1} << 28;
  for (const Picture& picture : pictures) {
    const std::string content = read_file(picture.path, kLargestFile);
    g_autofree char* name = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, reinterpret_cast<const guchar*>(content.data()), content.size());
    const std::string bytes = read_file(maps / name, kLargestFile);
    std::array<int32_t, 3> size{};
    const size_t header = bytes.copy(reinterpret_cast<char*>(size.data()), sizeof(size));
    if (size[0] < 1 || size[1] < 1 || bytes.size() - header != size_t{kChannels} * size[0] * size[1])
      throw Error(maps / name, "not a map of the teacher");
    maps_.push_back({size[0], size[1], bytes.substr(header)});
  }
}

// The teacher saw each picture once. Its features change little with scale, light and mirroring, so they are
// interpolated to wherever the cells of a crop lie.
void Distillation::Map::subtract_from(std::span<float> values, float x_share, float y_share) const {
  constexpr float kUnit = 1.F / 16;
  const float u = std::max(x_share * static_cast<float>(columns) - 0.5F, 0.F);
  const float v = std::max(y_share * static_cast<float>(rows) - 0.5F, 0.F);
  for (int corner = 0; corner < 4; ++corner) {
    const int column = static_cast<int>(u) + corner % 2;
    const int row = static_cast<int>(v) + corner / 2;
    const float share =
        kUnit * (1 - std::abs(u - static_cast<float>(column))) * (1 - std::abs(v - static_cast<float>(row)));
    const auto* seen = reinterpret_cast<const int8_t*>(
        &bytes[(std::min(row, rows - 1) * columns + std::min(column, columns - 1)) * size_t{kChannels}]);
    for (size_t c = 0; c < values.size(); ++c) values[c] -= share * static_cast<float>(seen[c]);
  }
}

float Distillation::loss(std::span<const Piece> pieces, const CropTruth& crop, int cell_size,
                         std::span<float> cells, float weight) const {
  const int side = crop.cells * net::kCellSize / cell_size;
  std::vector<float> squares(kChannels);
  weight /= static_cast<float>(squares.size());
  for (int cell = 0; cell < side * side; ++cell) {
    const std::span<float> values = cells.subspan(cell * squares.size(), squares.size());
    const cv::Point middle = cv::Point(2 * (cell % side) + 1, 2 * (cell / side) + 1) * (cell_size / 2);
    const auto piece = std::find_if(pieces.rbegin(), pieces.rend(),
                                    [&](const Piece& each) { return each.area.contains(middle); });
    const bool shown = piece != pieces.rend() && cv::Rect({}, crop.pixels).contains(middle);
    const cv::Point3f share = shown ? piece->to_shares * cv::Point2f(middle) : cv::Point3f(-1, -1, 1);
    if (std::min(share.x, share.y) < 0 || std::max(share.x, share.y) > 1) {
      std::ranges::fill(values, 0.F);
      continue;
    }
    maps_[piece->picture].subtract_from(values, share.x, share.y);
    for (size_t c = 0; c < values.size(); ++c) {
      squares[c] += values[c] * values[c];
      values[c] *= 2 * weight;
    }
  }
  return weight * std::accumulate(squares.begin(), squares.end(), 0.F);
}

}  // namespace subcat::train
