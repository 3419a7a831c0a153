#include "picture/jpeg_file.h"

// jpeglib.h needs FILE, and jerror.h needs jpeglib.h.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <bit>
#include <csetjmp>
#include <memory>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "picture/codecs/picture_limits.h"
#include "picture/color_management.h"
#include "picture/picture_format.h"

namespace subcat::train {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;

// `Info` is libjpeg's compressor or decompressor.
template <typename Info>
class Coder {
 public:
  Coder() {
    info.err = jpeg_std_error(&errors_);
    info.client_data = this;
    errors_.error_exit = give_up;
    errors_.emit_message = [](j_common_ptr common, int /*level*/) {
      // The other warnings leave all pixels in place.
      const int code = common->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
          code == JWRN_MUST_RESYNC)
        give_up(common);
    };
  }
  ~Coder() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&info)); }
  Coder(const Coder&) = delete;
  Coder& operator=(const Coder&) = delete;

  // libjpeg leaves `calls` by a long jump, so they must own nothing.
  template <typename Calls>
  void run(const Calls& calls) {
    if (setjmp(failure_) == 0) return calls();
    char cause[JMSG_LENGTH_MAX];
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info), cause);
    throw Error(cause);
  }

  Info info{};

 private:
  static void give_up(j_common_ptr common) {
    std::longjmp(static_cast<Coder*>(common->client_data)->failure_, 1);
  }

  jpeg_error_mgr errors_{};
  std::jmp_buf failure_{};
};

int orientation_in(jpeg_saved_marker_ptr marker) {
  constexpr std::string_view kMark("Exif\0\0", 6);
  for (; marker; marker = marker->next) {
    const std::string_view bytes(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (bytes.starts_with(kMark)) return exif_orientation(bytes.substr(kMark.size()));
  }
  return 1;
}

}  // namespace

StoredPicture decode_jpeg(std::string_view bytes, bool color, const Reduction& reduction) {
  Coder<jpeg_decompress_struct> coder;
  jpeg_decompress_struct& info = coder.info;
  uint8_t* profile = nullptr;
  unsigned profile_size = 0;
  coder.run([&] {
    jpeg_create_decompress(&info);
    jpeg_mem_src(&info, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    jpeg_save_markers(&info, kExifMarker, UINT16_MAX);
    jpeg_save_markers(&info, kProfileMarker, UINT16_MAX);
    jpeg_read_header(&info, TRUE);
    jpeg_read_icc_profile(&info, &profile, &profile_size);
  });
  const std::unique_ptr<uint8_t, void (*)(void*)> owner(profile, std::free);
  StoredPicture picture{.size = {static_cast<int>(info.image_width), static_cast<int>(info.image_height)},
                        .orientation = orientation_in(info.marker_list),
                        .color = {{profile, profile + profile_size}}};
  require_within_limits(picture.size);
  const bool cmyk = info.num_components == 4;
  if (reduction && !cmyk) {
    const int allowed = std::clamp(reduction(upright_size(picture.size, picture.orientation)), 1, DCTSIZE);
    picture.reduction = static_cast<int>(info.scale_denom = std::bit_floor(static_cast<unsigned>(allowed)));
  }
  info.out_color_space = cmyk ? JCS_CMYK : color ? JCS_EXT_BGR : JCS_GRAYSCALE;
  coder.run([&] { jpeg_start_decompress(&info); });
  picture.pixels.create(static_cast<int>(info.output_height), static_cast<int>(info.output_width),
                        CV_8UC(info.output_components));
  coder.run([&] {
    for (int y = 0; y < picture.pixels.rows; ++y) {
      uint8_t* row = picture.pixels.ptr(y);
      jpeg_read_scanlines(&info, &row, 1);
    }
  });
  if (!cmyk) return picture;
  picture.pixels = to_srgb(picture.pixels, std::exchange(picture.color, {}));
  if (picture.pixels.channels() == 4) picture.pixels.release();
  if (!color && !picture.pixels.empty()) cv::cvtColor(picture.pixels, picture.pixels, cv::COLOR_BGR2GRAY);
  return picture;
}

std::string encode_jpeg(const cv::Mat& pixels, int quality) {
  Coder<jpeg_compress_struct> coder;
  jpeg_compress_struct& info = coder.info;
  uint8_t* bytes = nullptr;
  unsigned long size = 0;
  coder.run([&] {
    jpeg_create_compress(&info);
    jpeg_mem_dest(&info, &bytes, &size);
    info.image_width = pixels.cols;
    info.image_height = pixels.rows;
    info.input_components = pixels.channels();
    info.in_color_space = pixels.channels() == 1 ? JCS_GRAYSCALE : JCS_EXT_BGR;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, quality, TRUE);
    jpeg_start_compress(&info, TRUE);
    for (int y = 0; y < pixels.rows; ++y) {
      auto* row = const_cast<uint8_t*>(pixels.ptr(y));
      jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
  });
  const std::unique_ptr<uint8_t, void (*)(void*)> owner(bytes, std::free);
  return {bytes, bytes + size};
}

}  // namespace subcat::train
