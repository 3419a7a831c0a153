#include "train/data/jpeg_file.h"

// jpeglib.h needs FILE, and jerror.h needs jpeglib.h.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on
#include <libexif/exif-data.h>

#include <csetjmp>
#include <memory>
#include <opencv2/core.hpp>

#include "train/data/picture_limits.h"

namespace subcat::train {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;

class Decompressor {
 public:
  Decompressor() {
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
    run([&] { jpeg_create_decompress(&info); });
  }
  ~Decompressor() { jpeg_destroy_decompress(&info); }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  // libjpeg leaves `calls` by a long jump, so they must own nothing.
  template <typename Calls>
  void run(const Calls& calls) {
    if (setjmp(failure_) == 0) return calls();
    char cause[JMSG_LENGTH_MAX];
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info), cause);
    throw Error(fmt::format("the picture is truncated or damaged: {}", cause));
  }

  jpeg_decompress_struct info{};

 private:
  static void give_up(j_common_ptr common) {
    std::longjmp(static_cast<Decompressor*>(common->client_data)->failure_, 1);
  }

  jpeg_error_mgr errors_{};
  std::jmp_buf failure_{};
};

int orientation_in(jpeg_saved_marker_ptr marker) {
  for (; marker; marker = marker->next) {
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
        exif_data_new_from_data(marker->data, marker->data_length), exif_data_unref);
    const ExifEntry* entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (!entry || entry->size < sizeof(ExifShort)) continue;
    const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
    if (orientation >= 1 && orientation <= 8) return orientation;
  }
  return 1;
}

}  // namespace

Jpeg decode_jpeg(std::string_view bytes, bool color) {
  Decompressor decompressor;
  jpeg_decompress_struct& info = decompressor.info;
  decompressor.run([&] {
    jpeg_mem_src(&info, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    jpeg_save_markers(&info, kExifMarker, UINT16_MAX);
    jpeg_read_header(&info, TRUE);
  });
  const cv::Size size(static_cast<int>(info.image_width), static_cast<int>(info.image_height));
  require_within_limits(size);
  const int channels = info.num_components == 4 ? 4 : color ? 3 : 1;
  info.out_color_space = channels == 4 ? JCS_CMYK : color ? JCS_EXT_BGR : JCS_GRAYSCALE;
  Jpeg jpeg{cv::Mat(size, CV_8UC(channels)), orientation_in(info.marker_list)};
  decompressor.run([&] {
    jpeg_start_decompress(&info);
    for (int y = 0; y < size.height; ++y) {
      uint8_t* row = jpeg.pixels.ptr(y);
      jpeg_read_scanlines(&info, &row, 1);
    }
  });
  return jpeg;
}

// Orientations 5 to 8 are 1 to 4 of the transposed picture.
cv::Mat turned_upright(const cv::Mat& pixels, int orientation) {
  constexpr int kFlips[] = {1, -1, 0};  // OpenCV's codes for across, both ways, and down.
  cv::Mat transposed = orientation > 4 ? cv::Mat(pixels.t()) : pixels;
  const int flip = (orientation - 1) % 4;
  if (flip == 0) return transposed;
  cv::Mat flipped;
  cv::flip(transposed, flipped, kFlips[flip - 1]);
  return flipped;
}

}  // namespace subcat::train
