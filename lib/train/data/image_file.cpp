#include "train/data/image_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>
#include <set>

#include "io/files.h"
#include "subcat/error.h"
#include "train/data/text.h"

namespace subcat::train {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxImageBytes = size_t{1} << 30;

// OpenCV cannot report a picture's size without decoding it, so the limit is enforced when it asks for
// memory.
class LimitingAllocator : public cv::MatAllocator {
 public:
  static inline thread_local bool decoding = false;

  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* step, cv::AccessFlag flags,
                         cv::UMatUsageFlags usage) const override {
    if (decoding && dims == 2 &&
        (std::max(sizes[0], sizes[1]) > kMaxFrameSide || int64_t{sizes[0]} * sizes[1] > kMaxImagePixels)) {
      throw Error(fmt::format("{}x{} pixels is over the limit of {} a side or {} megapixels", sizes[1],
                              sizes[0], kMaxFrameSide, kMaxImagePixels / 1'000'000));
    }
    return cv::Mat::getStdAllocator()->allocate(dims, sizes, type, data, step, flags, usage);
  }
  bool allocate(cv::UMatData* data, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(data, flags, usage);
  }
  void deallocate(cv::UMatData* data) const override { cv::Mat::getStdAllocator()->deallocate(data); }
};

class DecodingScope {
 public:
  DecodingScope() {
    static LimitingAllocator allocator;
    [[maybe_unused]] static const bool installed = (cv::Mat::setDefaultAllocator(&allocator), true);
    LimitingAllocator::decoding = true;
  }
  ~DecodingScope() { LimitingAllocator::decoding = false; }
};

// libjpeg fills a missing end with grey and reports success. Segments are skipped by length because an
// embedded thumbnail has an end marker of its own.
bool is_truncated_jpeg(std::string_view bytes) {
  if (!bytes.starts_with("\xFF\xD8")) return false;
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(bytes[i]); };
  constexpr uint8_t kStartOfScan = 0xDA;
  size_t at = 2;
  while (at + 4 <= bytes.size() && (byte(at) != 0xFF || byte(at + 1) != kStartOfScan)) {
    const bool marker = byte(at) == 0xFF && byte(at + 1) != 0xFF;
    at += marker ? 2 + byte(at + 2) * 256 + byte(at + 3) : 1;
  }
  return bytes.find("\xFF\xD9", at) == std::string_view::npos;
}

cv::Mat decode(const fs::path& path, const std::string& bytes, int flags, bool upright) {
  if (is_truncated_jpeg(bytes)) throw Error(path, "the picture is truncated");
  cv::Mat pixels;
  try {
    const DecodingScope scope;
    const cv::_InputArray input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                static_cast<int>(bytes.size()));
    if (!bytes.empty()) pixels = cv::imdecode(input, flags | (upright ? 0 : cv::IMREAD_IGNORE_ORIENTATION));
  } catch (const Error& error) {
    throw Error(path, error.what());
  } catch (const cv::Exception& error) {
    throw Error(path, "the picture is too large or damaged: " + error.err);
  }
  if (pixels.empty()) throw Error(path, "not a picture, or a truncated or damaged one");
  return pixels;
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
  return Image(as_view(decode(path, read_file(path, kMaxImageBytes), cv::IMREAD_GRAYSCALE, upright)));
}

cv::Mat load_color_image(const fs::path& path, bool upright) {
  return decode(path, read_file(path, kMaxImageBytes), cv::IMREAD_COLOR, upright);
}

OwnedFrame load_frame(const fs::path& path, bool color, bool upright) {
  if (!color) return {{load_image(path, upright)}};
  const cv::Mat pixels = load_color_image(path, upright);
  OwnedFrame frame;
  frame.assign({as_view(pixels), kBgr}, true);
  return frame;
}

ImageSizes examine_image(const fs::path& path) {
  const std::string bytes = read_file(path, kMaxImageBytes);
  const cv::Mat stored = decode(path, bytes, cv::IMREAD_GRAYSCALE, false);
  if (bytes.find("Exif") == std::string::npos && bytes.find("eXIf") == std::string::npos)
    return {stored.size(), {}};
  const cv::Mat upright = decode(path, bytes, cv::IMREAD_GRAYSCALE, true);
  if (upright.size() == stored.size() && cv::norm(stored, upright, cv::NORM_INF) == 0)
    return {stored.size(), {}};
  return {stored.size(), upright.size()};
}

}  // namespace subcat::train
