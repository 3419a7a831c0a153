#include "train/data/image_file.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>
#include <set>

#include "io/files.h"
#include "subcat/error.h"
#include "train/data/jpeg_file.h"
#include "train/data/picture_limits.h"
#include "train/data/text.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxImageBytes = size_t{1} << 30;

// OpenCV tells a picture's size only by asking for its memory. It would answer an exception by using its own
// allocator, but a step that is not a pixel's makes it give up before it writes.
class LimitingAllocator : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* step, cv::AccessFlag flags,
                         cv::UMatUsageFlags usage) const override {
    asked = {sizes[1], sizes[0]};
    cv::UMatData* memory = cv::Mat::getStdAllocator()->allocate(dims, sizes, type, data, step, flags, usage);
    if (is_oversized(asked)) {
      step[dims - 1] = 0;
      memory->refcount = 1;  // The matrix frees it, but gives up before it counts itself as its owner.
    }
    return memory;
  }
  bool allocate(cv::UMatData* data, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(data, flags, usage);
  }
  void deallocate(cv::UMatData* data) const override { cv::Mat::getStdAllocator()->deallocate(data); }

  mutable cv::Size asked;
};

cv::Mat decode_with_opencv(std::string_view bytes, bool color, bool upright) {
  LimitingAllocator allocator;
  cv::Mat pixels;
  pixels.allocator = &allocator;
  try {
    const cv::_InputArray input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                static_cast<int>(bytes.size()));
    const int flags =
        (color ? cv::IMREAD_COLOR : cv::IMREAD_GRAYSCALE) | (upright ? 0 : cv::IMREAD_IGNORE_ORIENTATION);
    if (!bytes.empty()) cv::imdecode(input, flags, &pixels);
  } catch (const cv::Exception& error) {
    require_within_limits(allocator.asked);
    throw Error("the picture is too large or damaged: " + error.err);
  }
  if (pixels.empty()) throw Error("not a picture, or a truncated or damaged one");
  pixels.allocator = nullptr;
  return pixels;
}

// Returns what `decode` makes of the file's bytes, and names the file in any error.
template <typename Decode>
auto decode_file(const fs::path& path, const Decode& decode) {
  const std::string bytes = read_file(path, kMaxImageBytes);
  try {
    return decode(bytes);
  } catch (const Error& error) {
    throw Error(path, error.what());
  }
}

cv::Mat load_pixels(const fs::path& path, bool color, bool upright) {
  return decode_file(path, [&](std::string_view bytes) {
    if (!is_jpeg(bytes)) return decode_with_opencv(bytes, color, upright);
    Jpeg jpeg = decode_jpeg(bytes, color);
    // libjpeg does not convert CMYK.
    if (jpeg.pixels.channels() == 4) jpeg.pixels = decode_with_opencv(bytes, color, false);
    return upright ? turned_upright(jpeg.pixels, jpeg.orientation) : jpeg.pixels;
  });
}

}  // namespace

bool is_image_file(const fs::path& path) {
  static const std::set<std::string> extensions = {".bmp", ".jfif", ".jp2",  ".jpe", ".jpeg",
                                                   ".jpg", ".pbm",  ".pgm",  ".png", ".pnm",
                                                   ".ppm", ".tif",  ".tiff", ".webp"};
  return extensions.contains(folded(path.extension().string()));
}

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  const auto options =
      fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
  std::error_code error;
  for (fs::recursive_directory_iterator it(folder, options), end; it != end; ++it) {
    const std::string name = it->path().filename();
    const bool is_folder = it->is_directory(error);
    const bool loops = is_folder && it->is_symlink(error) &&
                       (fs::canonical(it->path().parent_path()) / "")
                           .string()
                           .starts_with((fs::canonical(it->path()) / "").string());
    if (name.starts_with('.') || name == "__MACOSX" || loops) {
      it.disable_recursion_pending();
    } else if (!is_folder) {
      files.push_back(it->path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

Image load_image(const fs::path& path, bool upright) {
  return Image(as_view(load_pixels(path, false, upright)));
}

cv::Mat load_color_image(const fs::path& path, bool upright) { return load_pixels(path, true, upright); }

OwnedFrame load_frame(const fs::path& path, bool color, bool upright) {
  if (!color) return {{load_image(path, upright)}};
  const cv::Mat pixels = load_color_image(path, upright);
  OwnedFrame frame;
  frame.assign({as_view(pixels), kBgr}, true);
  return frame;
}

ImageSizes examine_image(const fs::path& path) {
  return decode_file(path, [](std::string_view bytes) -> ImageSizes {
    if (is_jpeg(bytes)) {
      const auto [stored, orientation] = decode_jpeg(bytes, false);
      if (orientation == 1) return {stored.size(), {}};
      return {stored.size(), turned_upright(stored, orientation).size()};
    }
    const cv::Mat stored = decode_with_opencv(bytes, false, false);
    const cv::Mat upright = decode_with_opencv(bytes, false, true);
    if (upright.size() == stored.size() && cv::norm(stored, upright, cv::NORM_INF) == 0)
      return {stored.size(), {}};
    return {stored.size(), upright.size()};
  });
}

}  // namespace subcat::train
