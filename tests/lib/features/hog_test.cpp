#include <cmath>
#include <numbers>

#include "every_target.h"
#include "kernels/hog_strip.h"

namespace subcat::test {
namespace {

// Felzenszwalb's features, pixel by pixel in doubles.
class PlainHog {
 public:
  PlainHog(const ImageView& image, int cell)
      : columns_(cells_along(image.width, cell)),
        rows_(cells_along(image.height, cell)),
        bins_(size_t{1} * columns_ * rows_) {
    const auto pixel = [&](int x, int y) {
      return image.row(std::clamp(y, 0, image.height - 1))[std::clamp(x, 0, image.width - 1)];
    };
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) {
        const int dx = pixel(x + 1, y) - pixel(x - 1, y);
        const int dy = pixel(x, y + 1) - pixel(x, y - 1);
        // A vertical gradient lies between two bins, and odd and even columns take turns.
        const double angle = std::atan2(dy, dx != 0 ? dx : x % 2 == 0 ? 1e-3 : -1e-3);
        vote((x + 0.5) / cell - 0.5, (y + 0.5) / cell - 0.5,
             (std::lround(angle / std::numbers::pi * 9) + 18) % 18, std::hypot(dx, dy) / (cell * cell));
      }
    }
  }

  std::array<double, kChannels> at(int x, int y) const {
    std::array<double, kChannels> cell{};
    const auto& bins = bins_[y * columns_ + x];
    for (int block = 0; block < 4; ++block) {
      const int u = x + (block % 2 == 0 ? -1 : 1);
      const int v = y + (block < 2 ? -1 : 1);
      const double norm =
          std::sqrt(energy(x, y) + energy(u, y) + energy(x, v) + energy(u, v) + kernels::kEnergyFloor);
      for (int b = 0; b < 18; ++b) {
        cell.at(b) += std::min(bins.at(b) / norm, 0.2) / 2;
        cell.at(kEnergyChannel + block) += std::min(bins.at(b) / norm, 0.2) / std::sqrt(18);
        if (b < 9) cell.at(kUnsignedChannel + b) += std::min((bins.at(b) + bins.at(b + 9)) / norm, 0.2) / 2;
      }
    }
    return cell;
  }

 private:
  void vote(double x, double y, size_t bin, double magnitude) {
    for (int v = std::max<int>(std::floor(y), 0); v < std::min<double>(y + 1, rows_); ++v) {
      for (int u = std::max<int>(std::floor(x), 0); u < std::min<double>(x + 1, columns_); ++u) {
        bins_[v * columns_ + u].at(bin) += magnitude * (1 - std::abs(x - u)) * (1 - std::abs(y - v));
      }
    }
  }

  double energy(int x, int y) const {
    const auto& bins = bins_[std::clamp(y, 0, rows_ - 1) * columns_ + std::clamp(x, 0, columns_ - 1)];
    double sum = 0;
    for (int b = 0; b < 9; ++b) sum += std::pow(bins.at(b) + bins.at(b + 9), 2);
    return sum;
  }

  int columns_;
  int rows_;
  std::vector<std::array<double, 18>> bins_;
};

std::vector<uint8_t> hog_bytes(const ImageView& image, int cell) {
  FeatureMap map;
  compute_hog(image, cell, map);
  std::vector<uint8_t> bytes;
  for (int y = 0; y < map.rows(); ++y) bytes.insert(bytes.end(), map.at({0, y}), map.at({map.columns(), y}));
  return bytes;
}

TEST(Hog, MatchesThePlainVersionAndIsTheSameOnEveryTarget) {
  Dice dice;
  for (const auto& [width, height] :
       {std::pair(1, 1), {2, 9}, {7, 3}, {33, 17}, {64, 48}, {245, 19}, {767, 21}}) {
    for (const int cell : {4, 8}) {
      SCOPED_TRACE(testing::Message() << width << 'x' << height << '/' << cell);
      // Low contrast keeps gradients off the few directions that the integer comparisons put in the next bin.
      Image image = dice.image(width, height);
      for (int i = 0; i < width * height; ++i) image.row(0)[i] /= 8;
      const std::vector<uint8_t> bytes = hog_bytes(image.view(), cell);
      on_every_target([&] { EXPECT_EQ(hog_bytes(image.view(), cell), bytes); });
      const PlainHog plain(image.view(), cell);
      const int columns = cells_along(width, cell);
      for (int i = 0; i < std::ssize(bytes); i += kChannels) {
        const auto wanted = plain.at(i / kChannels % columns, i / kChannels / columns);
        for (int c = 0; c < kChannels; ++c) {
          ASSERT_NEAR(bytes[i + c], std::min<double>(wanted.at(c) * kFeatureScale, kMaxFeature), 0.51)
              << i << ' ' << c;
        }
      }
    }
  }
}

TEST(Hog, FullContrastIsCloseToThePlainVersion) {
  const Image image = Dice().image(96, 96);
  const PlainHog plain(image.view(), 8);
  on_every_target([&] {
    const std::vector<uint8_t> bytes = hog_bytes(image.view(), 8);
    double error = 0;
    for (int i = 0; i < std::ssize(bytes); ++i) {
      const double wanted =
          plain.at(i / kChannels % 12, i / kChannels / 12).at(i % kChannels) * kFeatureScale;
      error += std::abs(bytes[i] - std::min<double>(wanted, kMaxFeature)) / static_cast<double>(bytes.size());
    }
    EXPECT_LT(error, 0.3);
  });
}

TEST(Hog, MirroringThePictureMirrorsTheFeatures) {
  const Image image = Dice().image(64, 8);
  Image flipped(image.view());
  for (int y = 0; y < 8; ++y) std::reverse(flipped.row(y), flipped.row(y) + 64);
  const std::vector<uint8_t> wanted = hog_bytes(flipped.view(), 8);
  std::vector<uint8_t> mirrored(wanted.size());
  mirror_cells(hog_bytes(image.view(), 8).data(), 8, hog_extractor()->traits().mirrored_channels,
               mirrored.data());
  for (size_t i = 0; i < wanted.size(); ++i) EXPECT_NEAR(mirrored[i], wanted[i], 1);
}

TEST(Hog, IgnoresRowPadding) {
  const Image image = Dice().image(80, 40);
  const ImageView part = image.view().crop(3, 2, 61, 35);
  on_every_target([&] { EXPECT_EQ(hog_bytes(part, 4), hog_bytes(Image(part).view(), 4)); });
}

TEST(Hog, CellsGivenUpByAReshapeAreOutside) {
  FeatureMap map;
  compute_hog(Dice().image(80, 80).view(), 8, map);
  compute_hog(Dice().image(24, 24).view(), 8, map);
  std::vector<uint8_t> outside(kChannels);
  outside[kOutsideChannel] = kMaxFeature;
  for (const Cell cell : {Cell{3, 0}, {0, 3}, {-1, -1}, {9, 9}})
    EXPECT_EQ(std::vector(map.at(cell), map.at(cell) + kChannels), outside);
}

}  // namespace
}  // namespace subcat::test
