#include "picture/image_file.h"

#include <opencv2/core.hpp>

#include "io/files.h"
#include "picture/codecs/codecs.h"
#include "picture/codecs/picture_limits.h"
#include "picture/jpeg_file.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxImageBytes = size_t{1} << 30;

const Codecs& codecs() {
  static const auto* loaded =
      static_cast<const Codecs*>(load_module("libsubcat-codecs.so.0", "subcat_codecs"));
  return *loaded;
}

// PNG and WebP keep Exif in a chunk. Its name is followed by the block, or by its length and perhaps JPEG's
// mark.
int orientation_in_chunk(std::string_view bytes, std::string_view name) {
  using namespace std::string_view_literals;
  for (size_t at = bytes.find(name); at != std::string_view::npos; at = bytes.find(name, at + 1)) {
    const std::string_view head = bytes.substr(at, 18);
    const size_t block = std::min(head.find("II*\0"sv), head.find("MM\0*"sv));
    if (block != std::string_view::npos) return exif_orientation(bytes.substr(at + block));
  }
  return 1;
}

StoredPicture decode(const EncodedPicture& file, bool color, const Reduction& reduction, int page) {
  const auto& [path, bytes, format] = file;
  StoredPicture picture;
  if (format == "JPEG") picture = decode_jpeg(bytes, color, reduction);
  if (!picture.pixels.empty()) return picture;
  DecodedPage decoded = codecs().decode(file, page);
  picture.pixels = as_eight_bits(decoded.pixels, color, format == "BMP");
  picture.pages = decoded.pages;
  picture.color = std::move(decoded.color);
  picture.size = picture.pixels.size();
  // The decoders of HEIC, AVIF and TIFF turn the picture themselves.
  if (format == "PNG" || format == "WebP")
    picture.orientation = orientation_in_chunk(bytes, format == "PNG" ? "eXIf" : "EXIF");
  return picture;
}

}  // namespace

StoredPicture load_picture(const fs::path& path, bool color, const Reduction& reduction, int page) {
  const std::string bytes = read_file(path, kMaxImageBytes);
  const std::string_view format = picture_format(bytes);
  try {
    return decode({path, bytes, format}, color, reduction, page);
  } catch (const OversizedError& error) {
    throw Error(path, error.what());
  } catch (const Error& error) {
    if (format.empty()) throw Error(path, "not a picture in a format that can be read, or a truncated one");
    if (format == "JPEG XL" || format == "Photoshop" || format == "DICOM")
      throw Error(path, fmt::format("the {} format cannot be read; save it as JPEG or PNG", format));
    throw Error(path, fmt::format("the {} picture is truncated, damaged or of an unusual kind: {}", format,
                                  error.what()));
  }
}

Image load_image(const fs::path& path, bool upright) {
  StoredPicture picture = load_picture(path, false);
  if (upright) picture.turn_upright();
  return Image(as_view(picture.pixels));
}

cv::Mat load_color_image(const fs::path& path, bool upright, const Reduction& reduction) {
  StoredPicture picture = load_picture(path, true, reduction);
  if (upright) picture.turn_upright();
  return picture.pixels;
}

OwnedFrame load_frame(const fs::path& path, bool color, bool upright) {
  if (!color) return {{load_image(path, upright)}};
  OwnedFrame frame;
  frame.assign(as_frame(load_color_image(path, upright)), true);
  return frame;
}

std::string encode_picture(const cv::Mat& pixels, const std::string& extension) {
  constexpr int kQuality = 95;
  const bool jpeg = extension.starts_with(".j") && extension != ".jp2";
  return jpeg ? encode_jpeg(pixels, kQuality) : codecs().encode(pixels, extension);
}

void append_page(int descriptor, const cv::Mat& bgr) { codecs().append_page(descriptor, bgr); }

bool is_animation(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string_view format = picture_format(bytes);
  if (format == "PNG")
    return bytes.substr(0, bytes.find("IDAT")).find("\0\0\0\010acTL"sv) != std::string_view::npos;
  return format == "GIF" ? codecs().is_animated_gif(bytes) : format == "AVIF" && bytes.substr(8, 4) == "avis";
}

cv::Mat bgr_of(const FrameView& frame, cv::Size size) {
  const auto [red, green, blue] = resized_rgb(frame, size.width, size.height).planes;
  cv::Mat pixels;
  cv::merge(std::vector{as_mat(blue.view()), as_mat(green.view()), as_mat(red.view())}, pixels);
  return pixels;
}

}  // namespace subcat::train
