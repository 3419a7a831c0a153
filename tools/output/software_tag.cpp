#include "output/software_tag.h"

#include <gst/pbutils/pbutils.h>

#include <algorithm>

#include "video/media_kind.h"
#include "video/pipeline.h"

namespace subcat::tool {
namespace {

using namespace std::string_view_literals;

constexpr size_t kAtEnd = std::string_view::npos;

struct PictureTag {
  std::string_view signature;
  size_t offset;
  std::string_view bytes;
};

// OpenCV's encoders take no metadata, but their headers have a fixed length.
constexpr std::array kPictureTags = {
    PictureTag{"\xFF\xD8", 20, "\xFF\xFE\0\x08subcat"sv},  // A comment, after JFIF's segment.
    PictureTag{"\x89PNG", 33,
               "\0\0\0\x0FtEXtSoftware\0subcat\x9D\xA8\xEA\x79"sv},  // After IHDR, with its checksum.
    PictureTag{"P", 3, "# subcat\n"},                                // A comment in Netpbm's formats.
    PictureTag{"RIFF", kAtEnd, "ISFT\x06\0\0\0subcat"sv},            // A chunk in WebP.
    PictureTag{"", kAtEnd, "\0\0\0\016freesubcat"sv}};  // A box in JPEG 2000, and unread in BMP and TIFF.

const PictureTag& tag_for(std::string_view picture) {
  return *std::find_if(kPictureTags.begin(), kPictureTags.end(),
                       [&](const PictureTag& tag) { return picture.starts_with(tag.signature); });
}

std::string encoder_of(const Path& path) {
  start_gstreamer();
  g_autoptr(GstDiscoverer) discoverer = gst_discoverer_new(10 * GST_SECOND, nullptr);
  g_autoptr(GstDiscovererInfo) info = gst_discoverer_discover_uri(discoverer, uri_of(path).c_str(), nullptr);
  g_autoptr(GstDiscovererStreamInfo) stream = info ? gst_discoverer_info_get_stream_info(info) : nullptr;
  if (!stream || !GST_IS_DISCOVERER_CONTAINER_INFO(stream)) return {};
  const GstTagList* tags = gst_discoverer_container_info_get_tags(GST_DISCOVERER_CONTAINER_INFO(stream));
  const char* encoder = nullptr;
  return tags && gst_tag_list_peek_string_index(tags, GST_TAG_ENCODER, 0, &encoder) ? encoder : "";
}

}  // namespace

void add_software_tag(std::string& picture) {
  const PictureTag& tag = tag_for(picture);
  picture.insert(std::min(tag.offset, picture.size()), tag.bytes);
  if (tag.signature == "RIFF") GST_WRITE_UINT32_LE(&picture[4], picture.size() - 8);
}

std::string software_of(const Path& picture_or_video) {
  const MediaKind kind = kind_of_content(picture_or_video);
  if (kind != MediaKind::kPicture) {
    const std::string encoder = kind == MediaKind::kVideo ? encoder_of(picture_or_video) : "";
    return encoder == kSoftware || encoder == kRecordingSoftware ? encoder : "";
  }
  const FileBytes file(picture_or_video);
  const std::string_view picture = file.view();
  const PictureTag& tag = tag_for(picture);
  const bool tagged = tag.offset == kAtEnd
                          ? picture.ends_with(tag.bytes)
                          : picture.substr(std::min(tag.offset, picture.size())).starts_with(tag.bytes);
  return tagged ? kSoftware : "";
}

}  // namespace subcat::tool
