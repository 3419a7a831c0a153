#include "picture/codecs/codecs.h"

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

#include "picture/codecs/picture_limits.h"

namespace subcat::train {
namespace {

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

std::string encode_with_opencv(const cv::Mat& pixels, const std::string& extension) {
  std::vector<uint8_t> bytes;
  try {
    cv::imencode(extension, pixels, bytes);
  } catch (const cv::Exception&) {
    bytes.clear();
  }
  if (bytes.empty()) throw Error("the picture cannot be stored in this format");
  return {bytes.begin(), bytes.end()};
}

DecodedPage decode_page(const EncodedPicture& picture, int page) try {
  const std::string_view format = picture.format;
  if (format == "HEIC" || format == "AVIF") return decode_heif(picture.bytes, page);
  if (format == "TIFF") return decode_tiff(picture, page);
  if (format == "GIF") return {decode_gif(picture.bytes)};
  const ColorSpace color{format == "PNG" || format == "WebP" ? icc_profile_of(picture) : ""};
  return {decode_with_opencv(picture.bytes), 1, color};
} catch (const cv::Exception& error) {
  throw Error(error.err);
}

}  // namespace

cv::Mat decode_with_opencv(std::string_view bytes) {
  LimitingAllocator allocator;
  cv::Mat pixels;
  pixels.allocator = &allocator;
  try {
    const cv::_InputArray input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                static_cast<int>(bytes.size()));
    // Only the result tells of a failure: some releases leave `pixels` half written.
    if (!bytes.empty() && cv::imdecode(input, cv::IMREAD_UNCHANGED, &pixels).empty()) pixels.release();
  } catch (const cv::Exception& error) {
    require_within_limits(allocator.asked);
    throw Error(error.err);
  }
  require_within_limits(allocator.asked);
  if (pixels.empty()) throw Error("the decoder gave up");
  pixels.allocator = nullptr;
  return pixels;
}

extern "C" SUBCAT_API const Codecs subcat_codecs = {decode_page, encode_with_opencv, append_tiff_page,
                                                    is_animated_gif};

}  // namespace subcat::train
