#include <fmt/core.h>
#include <png.h>
#include <webp/demux.h>

#include <memory>

#include "picture/codecs/codecs.h"
#include "subcat/error.h"

namespace subcat::train {
namespace {

// libpng leaves by a long jump, so this owns nothing.
bool read_png_header(png_structp png, png_infop info) {
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  png_read_info(png, info);
  return true;
}

std::string png_profile(std::string_view rest) {
  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_structp own, const char*) { png_longjmp(own, 1); },
      [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &rest, [](png_structp own, png_bytep out, size_t wanted) {
    auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(own));
    if (unread.copy(reinterpret_cast<char*>(out), wanted) < wanted) png_error(own, "");
    unread.remove_prefix(wanted);
  });
  char* name = nullptr;
  png_bytep bytes = nullptr;
  png_uint_32 size = 0;
  if (read_png_header(png, info)) png_get_iCCP(png, info, &name, nullptr, &bytes, &size);
  std::string profile(bytes, bytes + size);
  png_destroy_read_struct(&png, &info, nullptr);
  return profile;
}

std::string webp_profile(std::string_view bytes) {
  const WebPData data{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
  const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> file(WebPDemux(&data), WebPDemuxDelete);
  if (!file) return {};
  if ((WebPDemuxGetI(file.get(), WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) != 0)
    throw Error(fmt::format("it is an animation of {} frames; save it as a GIF or a video",
                            WebPDemuxGetI(file.get(), WEBP_FF_FRAME_COUNT)));
  WebPChunkIterator found{};
  if (WebPDemuxGetChunk(file.get(), "ICCP", 1, &found) == 0) return {};
  std::string profile(found.chunk.bytes, found.chunk.bytes + found.chunk.size);
  WebPDemuxReleaseChunkIterator(&found);
  return profile;
}

}  // namespace

std::string icc_profile_of(const EncodedPicture& png_or_webp) {
  return png_or_webp.format == "PNG" ? png_profile(png_or_webp.bytes) : webp_profile(png_or_webp.bytes);
}

}  // namespace subcat::train
