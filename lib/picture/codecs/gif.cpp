#include <gif_lib.h>

#include <memory>
#include <opencv2/core.hpp>

#include "picture/codecs/codecs.h"
#include "picture/codecs/picture_limits.h"

namespace subcat::train {
namespace {

int read_from(GifFileType* file, GifByteType* out, int wanted) {
  auto& rest = *static_cast<std::string_view*>(file->UserData);
  const size_t count = rest.copy(reinterpret_cast<char*>(out), wanted);
  rest.remove_prefix(count);
  return static_cast<int>(count);
}

void check(GifFileType& file, int result) {
  if (result != GIF_OK) throw Error(file.Error != 0 ? GifErrorString(file.Error) : "its data is wrong");
}

// Reads up to the first frame's pixels, and returns the index of its transparent colour.
int find_frame(GifFileType& file) {
  GraphicsControlBlock control{.TransparentColor = NO_TRANSPARENT_COLOR};
  for (GifRecordType type{}; check(file, DGifGetRecordType(&file, &type)), type != IMAGE_DESC_RECORD_TYPE;) {
    if (type != EXTENSION_RECORD_TYPE) throw Error("it has no frame");
    int code = 0;
    GifByteType* block = nullptr;
    check(file, DGifGetExtension(&file, &code, &block));
    if (block && code == GRAPHICS_EXT_FUNC_CODE) DGifExtensionToGCB(block[0], block + 1, &control);
    while (block) check(file, DGifGetExtensionNext(&file, &block));
  }
  check(file, DGifGetImageHeader(&file));
  return control.TransparentColor;
}

cv::Mat read_indices(GifFileType& file) {
  cv::Mat indices(file.Image.Height, file.Image.Width, CV_8U);
  const std::vector<std::pair<int, int>> interlaced = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};
  for (const auto& [first, step] : file.Image.Interlace ? interlaced : std::vector{std::pair(0, 1)}) {
    for (int y = first; y < indices.rows; y += step)
      check(file, DGifGetLine(&file, indices.ptr(y), indices.cols));
  }
  return indices;
}

// It takes what it reads off the front of `bytes`.
std::shared_ptr<GifFileType> open_gif(std::string_view& bytes) {
  int error = 0;
  GifFileType* file = DGifOpen(&bytes, read_from, &error);
  if (!file) throw Error("its header is cut short");
  return {file, [](GifFileType* open) { DGifCloseFile(open, nullptr); }};
}

}  // namespace

bool is_animated_gif(std::string_view bytes) try {
  const auto file = open_gif(bytes);
  find_frame(*file);
  int code_size = 0;
  GifByteType* block = nullptr;
  for (check(*file, DGifGetCode(file.get(), &code_size, &block)); block;)
    check(*file, DGifGetCodeNext(file.get(), &block));
  find_frame(*file);
  return true;
} catch (const Error&) {
  return false;
}

cv::Mat decode_gif(std::string_view bytes) {
  const auto file = open_gif(bytes);
  const int transparent = find_frame(*file);
  const cv::Rect frame(file->Image.Left, file->Image.Top, file->Image.Width, file->Image.Height);
  const cv::Size size =
      (frame | cv::Rect(0, 0, std::max(file->SWidth, 1), std::max(file->SHeight, 1))).size();
  require_within_limits(size);
  const ColorMapObject* palette = file->Image.ColorMap ? file->Image.ColorMap : file->SColorMap;
  if (!palette || frame.empty()) throw Error("it has no colours, or no pixels");

  cv::Mat_<cv::Vec4b> colors(1, 256, cv::Vec4b());
  for (int i = 0; i < palette->ColorCount; ++i) {
    const GifColorType color = palette->Colors[i];
    colors(i) = cv::Vec4b(color.Blue, color.Green, color.Red, i == transparent ? 0 : 255);
  }
  cv::Mat indices;
  cv::merge(std::vector(4, read_indices(*file)), indices);
  cv::Mat pixels = cv::Mat::zeros(size, CV_8UC4);
  cv::LUT(indices, colors, pixels(frame));
  return pixels;
}

}  // namespace subcat::train
