#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "subcat/box.h"
#include "subcat/export.h"

namespace subcat {

/// Frames with a longer side are refused.
inline constexpr int kMaxFrameSide = 16384;

/// Borrowed 8-bit grey pixels.
struct ImageView {
  const uint8_t* data = nullptr;
  int width = 0;
  int height = 0;
  ptrdiff_t stride = 0;  ///< Bytes from one row to the next.

  const uint8_t* row(int y) const { return data + y * stride; }
  ImageView crop(int x, int y, int columns, int rows) const { return {row(y) + x, columns, rows, stride}; }
};

/// Owned 8-bit grey pixels. Reshaping keeps the allocation.
class SUBCAT_API Image {
 public:
  Image() = default;
  Image(int width, int height) { reshape(width, height); }
  explicit Image(const ImageView& source);

  /// Throws Error for a negative side.
  void reshape(int width, int height);
  int width() const { return width_; }
  int height() const { return height_; }
  uint8_t* row(int y) { return pixels_.data() + static_cast<ptrdiff_t>(y) * width_; }
  ImageView view() const { return {pixels_.data(), width_, height_, width_}; }

 private:
  int width_ = 0;
  int height_ = 0;
  std::vector<uint8_t> pixels_;
};

/// Where brightness is found in a row. For grey or YUV pixels all three offsets point at the luma byte.
struct PixelLayout {
  int step = 1;  ///< Bytes from one pixel to the next, 1 to 4.
  int red = 0;
  int green = 0;
  int blue = 0;
};

inline constexpr PixelLayout kGrey{};
inline constexpr PixelLayout kRgb{3, 0, 1, 2};
inline constexpr PixelLayout kBgr{3, 2, 1, 0};

/// The two colour components of a YUV frame. Each covers the whole frame, with fewer samples if it is
/// subsampled, and its `data` points at its own first sample.
struct Chroma {
  ImageView u;   ///< Its width counts samples.
  ImageView v;   ///< Of the same size.
  int step = 1;  ///< Bytes from one sample to the next: 1 in I420, 2 in NV12, 4 in YUY2.
};

/// With kGbr the planes are not Y, U and V, but green, blue and red.
enum class ColorMatrix { kBt601, kBt709, kBt2020, kGbr };

/// Limited is 16 to 235 for brightness, and 16 to 240 for chroma.
enum class ColorRange { kFull, kLimited };

/// Borrowed pixels as a decoder or camera delivers them. YUV without its `chroma` counts as grey.
struct FrameView {
  ImageView pixels;
  PixelLayout layout = kGrey;
  Chroma chroma{};
  ColorMatrix matrix = ColorMatrix::kBt601;
  ColorRange range = ColorRange::kFull;
};

/// A copy of a frame, in planes. To turn or stretch it, do so to each plane.
struct SUBCAT_API OwnedFrame {
  /// Y, U and V, or G, B and R. Without colour, the last two are empty.
  std::array<Image, 3> planes;
  ColorMatrix matrix = ColorMatrix::kBt601;
  ColorRange range = ColorRange::kFull;

  /// Keeps the allocations. The copy has the same luma() as `frame`, with `color` or without.
  void assign(const FrameView& frame, bool color);
  FrameView view() const;
};

/// Full-range red, green and blue, of one size.
struct RgbImage {
  std::array<Image, 3> planes;

  int width() const { return planes[0].width(); }
  int height() const { return planes[0].height(); }
  FrameView view() const {
    return {planes[1].view(), kGrey, {planes[2].view(), planes[0].view()}, ColorMatrix::kGbr};
  }
};

/// A view of `area`, which is changed to what is shown: whole chroma samples, inside the frame, and never
/// empty.
SUBCAT_API FrameView cropped(const FrameView& frame, Box& area);

// These throw Error if the source or the result would have no pixels.

/// The frame's own luma, or BT.601's of RGB: the frame itself if it is a plane already, else a view of
/// `scratch`.
SUBCAT_API ImageView luma(const FrameView& frame, Image& scratch);

/// Bilinear resampling by `scale` >= 0.5 about the top left corner: pixel x of the result is centred on
/// (x + 0.5) / scale of the source. Each side becomes max(1, round(side * scale)); edges repeat.
SUBCAT_API void resample(const ImageView& source, double scale, Image& result);

/// Stretches the whole picture to any size, halving it first as often as needed against aliasing.
SUBCAT_API Image resized(const ImageView& source, int width, int height);

/// The same in colour, which is converted after the resizing. A grey frame gives three equal planes.
SUBCAT_API RgbImage resized_rgb(const FrameView& frame, int width, int height);

}  // namespace subcat
