#include <libheif/heif.h>

#include <memory>
#include <opencv2/imgproc.hpp>

#include "picture/codecs/codecs.h"
#include "picture/codecs/picture_limits.h"

namespace subcat::train {
namespace {

void check(const heif_error& result) {
  if (result.code != heif_error_Ok) throw Error(result.message);
}

// The primary picture comes first.
std::vector<heif_item_id> pages_of(heif_context* file) {
  std::vector<heif_item_id> ids(heif_context_get_number_of_top_level_images(file));
  heif_context_get_list_of_top_level_image_IDs(file, ids.data(), static_cast<int>(ids.size()));
  heif_item_id primary = 0;
  check(heif_context_get_primary_image_ID(file, &primary));
  std::erase(ids, primary);
  ids.insert(ids.begin(), primary);
  return ids;
}

ColorSpace color_space_of(const heif_image_handle* handle) {
  ColorSpace color{std::string(heif_image_handle_get_raw_color_profile_size(handle), '\0')};
  if (!color.icc_profile.empty())
    check(heif_image_handle_get_raw_color_profile(handle, color.icc_profile.data()));
  heif_color_profile_nclx* stated = nullptr;
  if (heif_image_handle_get_nclx_color_profile(handle, &stated).code != heif_error_Ok) return color;
  color.primaries = stated->color_primaries;
  color.transfer = stated->transfer_characteristics;
  heif_nclx_color_profile_free(stated);
  return color;
}

}  // namespace

// libheif turns the picture as its file says.
DecodedPage decode_heif(std::string_view bytes, int page) {
  const std::unique_ptr<heif_context, void (*)(heif_context*)> file(heif_context_alloc(), heif_context_free);
  check(heif_context_read_from_memory_without_copy(file.get(), bytes.data(), bytes.size(), nullptr));
  const std::vector<heif_item_id> pages = pages_of(file.get());
  heif_image_handle* shown = nullptr;
  check(heif_context_get_image_handle(file.get(), pages.at(page), &shown));
  const std::shared_ptr<heif_image_handle> handle(shown, heif_image_handle_release);
  require_within_limits({heif_image_handle_get_width(shown), heif_image_handle_get_height(shown)});

  const std::shared_ptr<heif_decoding_options> options(heif_decoding_options_alloc(),
                                                       heif_decoding_options_free);
  options->convert_hdr_to_8bit = 1;
  const bool alpha = heif_image_handle_has_alpha_channel(shown) != 0;
  heif_image* decoded = nullptr;
  check(heif_decode_image(shown, &decoded, heif_colorspace_RGB,
                          alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, options.get()));
  const std::shared_ptr<heif_image> image(decoded, heif_image_release);
  int stride = 0;
  uint8_t* data = heif_image_get_plane(decoded, heif_channel_interleaved, &stride);
  const cv::Mat rgb(heif_image_get_height(decoded, heif_channel_interleaved),
                    heif_image_get_width(decoded, heif_channel_interleaved), alpha ? CV_8UC4 : CV_8UC3, data,
                    stride);
  cv::Mat pixels;
  cv::cvtColor(rgb, pixels, alpha ? cv::COLOR_RGBA2BGRA : cv::COLOR_RGB2BGR);
  return {pixels, static_cast<int>(pages.size()), color_space_of(shown)};
}

}  // namespace subcat::train
