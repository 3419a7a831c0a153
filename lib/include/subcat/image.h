#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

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
class Image {
 public:
  Image() = default;
  Image(int width, int height) { reshape(width, height); }
  explicit Image(const ImageView& source);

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

/// Borrowed pixels as a decoder or camera delivers them. For planar YUV, pass the Y plane as grey.
struct FrameView {
  ImageView pixels;
  PixelLayout layout = kGrey;
};

/// The frame's BT.601 luma: the frame itself if it is a plane already, else a view of `scratch`.
ImageView luma(const FrameView& frame, Image& scratch);

/// Bilinear resampling by `scale` >= 0.5 about the top left corner: pixel x of the result is centred on
/// (x + 0.5) / scale of the source. Each side becomes max(1, round(side * scale)); edges repeat.
void resample(const ImageView& source, double scale, Image& result);

/// Stretches the whole picture to any size, halving it first as often as needed against aliasing.
Image resized(const ImageView& source, int width, int height);

}  // namespace subcat
