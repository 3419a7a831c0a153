#include <libheif/heif.h>

#include <memory>
#include <opencv2/imgproc.hpp>

#include "codecs/codecs.h"
#include "codecs/picture_limits.h"

namespace subcat::train {
namespace {

void check(const heif_error& result) {
  if (result.code != heif_error_Ok) throw Error(result.message);
}

}  // namespace

// libheif turns the picture as its file says.
cv::Mat decode_heif(std::string_view bytes) {
  const std::unique_ptr<heif_context, void (*)(heif_context*)> file(heif_context_alloc(), heif_context_free);
  check(heif_context_read_from_memory_without_copy(file.get(), bytes.data(), bytes.size(), nullptr));
  heif_image_handle* primary = nullptr;
  check(heif_context_get_primary_image_handle(file.get(), &primary));
  const std::shared_ptr<heif_image_handle> handle(primary, heif_image_handle_release);
  require_within_limits({heif_image_handle_get_width(primary), heif_image_handle_get_height(primary)});

  const std::shared_ptr<heif_decoding_options> options(heif_decoding_options_alloc(),
                                                       heif_decoding_options_free);
  options->convert_hdr_to_8bit = 1;
  const bool alpha = heif_image_handle_has_alpha_channel(primary) != 0;
  heif_image* decoded = nullptr;
  check(heif_decode_image(primary, &decoded, heif_colorspace_RGB,
                          alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, options.get()));
  const std::shared_ptr<heif_image> image(decoded, heif_image_release);
  int stride = 0;
  uint8_t* data = heif_image_get_plane(decoded, heif_channel_interleaved, &stride);
  const cv::Mat rgb(heif_image_get_height(decoded, heif_channel_interleaved),
                    heif_image_get_width(decoded, heif_channel_interleaved), alpha ? CV_8UC4 : CV_8UC3, data,
                    stride);
  cv::Mat pixels;
  cv::cvtColor(rgb, pixels, alpha ? cv::COLOR_RGBA2BGRA : cv::COLOR_RGB2BGR);
  return pixels;
}

}  // namespace subcat::train
