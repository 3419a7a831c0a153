#include <cmath>

#include "every_target.h"

namespace subcat::test {
namespace {

double bilinear(const ImageView& image, double x, double y) {
  x = std::clamp(x, 0.0, image.width - 1.0);
  y = std::clamp(y, 0.0, image.height - 1.0);
  const auto along = [&](double row) {
    const uint8_t* pixels = image.row(static_cast<int>(row));
    return std::lerp(pixels[static_cast<int>(x)], pixels[static_cast<int>(std::ceil(x))], x - std::floor(x));
  };
  return std::lerp(along(y), along(std::ceil(y)), y - std::floor(y));
}

TEST(Resample, MatchesThePlainVersionAndIsTheSameOnEveryTarget) {
  Dice dice;
  for (const int width : {1, 2, 15, 16, 33, 130}) {
    for (const double scale : {0.5, 0.57, 0.87, 1.0, 1.32, 2.64}) {
      const Image source = dice.image(width, dice.roll(1, 9));
      Image first;
      resample(source.view(), scale, first);
      const int count = first.width() * first.height();
      for (int i = 0; i < count; ++i) {
        const auto [y, x] = std::div(i, first.width());
        ASSERT_NEAR(first.row(y)[x],
                    bilinear(source.view(), (x + 0.5) / scale - 0.5, (y + 0.5) / scale - 0.5), 2.5);
      }
      on_every_target([&] {
        Image other;
        resample(source.view(), scale, other);
        EXPECT_TRUE(std::equal(first.row(0), first.row(0) + count, other.row(0)));
      });
    }
  }
}

TEST(Luma, MatchesBt601ForEveryLayout) {
  Dice dice;
  for (const PixelLayout layout : {kRgb, kBgr, PixelLayout{4, 1, 2, 3}, PixelLayout{2, 1, 1, 1}}) {
    for (const int width : {1, 17, 131}) {
      const Image bytes = dice.image(width * layout.step, 2);
      on_every_target([&] {
        Image scratch;
        const ImageView result = luma({{bytes.view().data, width, 2, bytes.width()}, layout}, scratch);
        for (ptrdiff_t x = 0; x < width; ++x) {
          const uint8_t* pixel = bytes.view().row(1) + x * layout.step;
          ASSERT_NEAR(result.row(1)[x],
                      0.299 * pixel[layout.red] + 0.587 * pixel[layout.green] + 0.114 * pixel[layout.blue],
                      1);
        }
      });
    }
  }
}

}  // namespace
}  // namespace subcat::test
