#include <cmath>
#include <functional>

#include "every_target.h"
#include "subcat/error.h"
#include "subcat/glyphs.h"
#include "subcat/scaled_frame.h"

namespace subcat::test {
namespace {

using Color = std::array<double, 3>;

// In grey levels. Each pass rounds the chroma, and the matrix doubles that.
constexpr double kTolerance = 6;

// A ramp of its own in each of red, green and blue. Positions are shares of the frame.
Color ramps(double x, double y) { return {30 + 200 * x, 220 - 180 * y, 60 + 70 * x + 90 * y}; }

struct Format {
  const char* name;
  PixelLayout layout;
  int shift_x = -1;  // Of the chroma; negative for RGB.
  int shift_y = 0;
  int chroma_step = 1;
};

constexpr std::array<Format, 9> kFormats{{{"RGB", kRgb},
                                          {"BGR", kBgr},
                                          {"xRGB", {4, 1, 2, 3}},
                                          {"I420", kGrey, 1, 1},
                                          {"NV12", kGrey, 1, 1, 2},
                                          {"Y42B", kGrey, 1, 0},
                                          {"UYVY", {2, 1, 1, 1}, 1, 0, 4},
                                          {"Y42B, turned", kGrey, 0, 1},
                                          {"Y444", kGrey, 0, 0}}};

// The ramps, encoded by the equations of ITU-T H.273. Each allocation ends with its last sample.
class Encoded {
 public:
  Encoded(const Format& format, int width, int height, ColorMatrix matrix, ColorRange range) {
    const double red = std::array{0.299, 0.2126, 0.2627}.at(static_cast<size_t>(matrix));
    const double blue = std::array{0.114, 0.0722, 0.0593}.at(static_cast<size_t>(matrix));
    const bool limited = range == ColorRange::kLimited;
    const auto level = [&](double value) { return limited ? 16 + value * 219 / 255 : value; };
    const auto luma = [&](Color c) { return red * c[0] + (1 - red - blue) * c[1] + blue * c[2]; };
    const auto fill = [&](Image& bytes, int step, int offset, int shift_x, int shift_y, const auto& value) {
      const int columns = ((width - 1) >> shift_x) + 1;
      bytes.reshape(columns * step, ((height - 1) >> shift_y) + 1);
      for (int y = 0; y < bytes.height(); ++y) {
        for (int x = 0; x < columns; ++x) {
          const Color color =
              ramps(std::ldexp(x + 0.5, shift_x) / width, std::ldexp(y + 0.5, shift_y) / height);
          bytes.row(y)[x * step + offset] = static_cast<uint8_t>(std::lround(value(color)));
        }
      }
      return ImageView{bytes.row(0) + offset, columns, bytes.height(), bytes.width()};
    };
    const PixelLayout layout = format.layout;
    for (int i = 0; i < 3; ++i) {
      fill(planes_[0], layout.step, std::array{layout.red, layout.green, layout.blue}.at(i), 0, 0,
           [&](Color c) { return level(format.shift_x < 0 ? c.at(i) : luma(c)); });
    }
    view = {{planes_[0].row(0), width, height, planes_[0].width()}, layout, {}, matrix, range};
    if (format.shift_x < 0) return;
    const auto difference = [&](Image& bytes, int i, double share) {
      return fill(bytes, format.chroma_step, format.chroma_step - 1, format.shift_x, format.shift_y,
                  [&](Color c) {
                    return 128 + (c.at(i) - luma(c)) / (2 * (1 - share)) * (limited ? 224.0 / 255 : 1);
                  });
    };
    view.chroma = {difference(planes_[1], 2, blue), difference(planes_[2], 0, red), format.chroma_step};
  }

  FrameView view;

 private:
  std::array<Image, 3> planes_;
};

// `width` and `height` are the frame's, in pixels of `image`. The rim is left out, as edges repeat.
double largest_error(const RgbImage& image, double width, double height) {
  double largest = 0;
  for (int y = 2; y < image.height() - 2; ++y) {
    for (int x = 2; x < image.width() - 2; ++x) {
      const Color wanted = ramps((x + 0.5) / width, (y + 0.5) / height);
      for (int c = 0; c < 3; ++c)
        largest = std::max(largest, std::abs(image.planes.at(c).view().row(y)[x] - wanted.at(c)));
    }
  }
  return largest;
}

std::vector<uint8_t> bytes_of(const ImageView& image) {
  const Image copy(image);
  return {copy.view().data, copy.view().row(copy.height())};
}

TEST(Color, EveryFormatMatrixAndRangeGivesTheSameColors) {
  for (const Format& format : kFormats) {
    for (const ColorMatrix matrix : {ColorMatrix::kBt601, ColorMatrix::kBt709, ColorMatrix::kBt2020}) {
      for (const ColorRange range : {ColorRange::kFull, ColorRange::kLimited}) {
        const Encoded frame(format, 141, 67, matrix, range);
        for (const auto& [width, height] : {std::pair(141, 67), {50, 11}, {13, 40}})
          EXPECT_LT(largest_error(resized_rgb(frame.view, width, height), width, height), kTolerance)
              << format.name;
      }
    }
  }
}

TEST(Color, LevelsAreScaledAboutTheCornerAndAlikeOnEveryTarget) {
  ScaledFrame scaled;
  for (const Format& format : kFormats) {
    const Encoded frame(format, 163, 121, ColorMatrix::kBt709, ColorRange::kLimited);
    for (const int level : {-2, 0, 3, 5, 12}) {
      RgbImage first;
      scaled.reset(frame.view);
      scaled.rgb(level, first);
      EXPECT_NEAR(first.width(), 163 * std::exp2(-level / 5.0), 1);
      EXPECT_LT(largest_error(first, 163 * level_scale(level), 121 * level_scale(level)), kTolerance)
          << format.name << ' ' << level;
      on_every_target([&] {
        RgbImage other;
        scaled.reset(frame.view);
        scaled.rgb(level, other);
        for (int c = 0; c < 3; ++c)
          EXPECT_EQ(bytes_of(other.planes.at(c).view()), bytes_of(first.planes.at(c).view()));
      });
    }
  }
}

TEST(Color, RowsWiderThanTheKernelsBuffersComeOutWhole) {
  const Encoded frame(kFormats[0], 9001, 6, ColorMatrix::kBt601, ColorRange::kFull);
  for (const int width : {8000, 4300})
    EXPECT_LT(largest_error(resized_rgb(frame.view, width, 6), width, 6), 2);
}

TEST(Color, GreyGivesEqualPlanesAndFineStripesDoNotAlias) {
  Image stripes(256, 64);
  for (int i = 0; i < 256 * 64; ++i) stripes.row(0)[i] = i % 4 == 0 ? 240 : 40;
  for (const Image& plane : resized_rgb({stripes.view()}, 31, 9).planes)
    EXPECT_EQ(bytes_of(plane.view()), std::vector<uint8_t>(size_t{31} * 9, 90));
}

TEST(OwnedFrame, KeepsTheLumaAlwaysAndTheColorIfAsked) {
  OwnedFrame copy;
  Image scratch;
  for (const Format& format : kFormats) {
    const Encoded frame(format, 141, 67, ColorMatrix::kBt709, ColorRange::kLimited);
    const auto wanted = bytes_of(luma(frame.view, scratch));
    copy.assign(frame.view, true);
    EXPECT_EQ(bytes_of(luma(copy.view(), scratch)), wanted) << format.name;
    EXPECT_LT(largest_error(resized_rgb(copy.view(), 100, 50), 100, 50), kTolerance) << format.name;
    copy.assign(frame.view, false);
    EXPECT_EQ(bytes_of(luma(copy.view(), scratch)), wanted) << format.name;
    EXPECT_EQ(copy.view().chroma.u.data, nullptr);
  }
}

TEST(Image, SizesWithoutPixelsAreRefused) {
  const Image some(8, 8);
  Image result;
  FeatureMap features;
  for (const auto& size : {std::pair(0, 4), {4, 0}, {-1, 4}}) {
    const ImageView none = some.view().crop(0, 0, size.first, size.second);
    const std::vector<std::function<void()>> calls = {
        [&] { resized(some.view(), size.first, size.second); },
        [&] { resized_rgb({some.view()}, size.first, size.second); },
        [&] { resized(none, 4, 4); },
        [&] { resized_rgb({none}, 4, 4); },
        [&] { resample(none, 1, result); },
        [&] {
          luma({none, kRgb}, result);
        },
        [&] { OwnedFrame().assign({none}, true); },
        [&] { compute_hog(none, 8, features); },
        [&] { draw_glyphs(features, std::min(size.first, size.second)); }};
    for (const auto& call : calls) EXPECT_THROW(call(), Error) << &call - calls.data();
  }
  for (const double scale : {0.0, 1e12, std::nan("")})
    EXPECT_THROW(resample(some.view(), scale, result), Error);
  EXPECT_THROW(Image(-1, 4), Error);
  EXPECT_THROW(luma({some.view(), {2, 0, 1, 2}}, result), Error);
}

}  // namespace
}  // namespace subcat::test
