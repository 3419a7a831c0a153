#include "video/media_kind.h"

#include <gst/base/gsttypefindhelper.h>

#include <set>

#include "io/text.h"
#include "picture/image_file.h"
#include "video/pipeline.h"

namespace subcat::tool {
namespace {

constexpr size_t kSniffedBytes = size_t{16} << 20;

// Phones append previews and gain maps to a photo, and list them in an MPF segment.
bool is_jpeg_stream(std::string_view bytes) {
  using namespace std::string_view_literals;
  const size_t joint = bytes.substr(0, kSniffedBytes).find("\xFF\xD9\xFF\xD8\xFF");
  return bytes.starts_with("\xFF\xD8") && joint != std::string_view::npos &&
         bytes.substr(0, joint).find("MPF\0"sv) == std::string_view::npos;
}

bool is_video_type(const std::string& type) {
  static const std::set<std::string> others = {
      "application/mxf",        "application/ogg", "application/vnd.rn-realmedia", "application/x-3gp",
      "application/x-yuv4mpeg", "image/gif",       "multipart/x-mixed-replace"};
  return type.starts_with("video/") || others.contains(type);
}

}  // namespace

std::string extension_of(const Path& path) { return folded(path.extension().string()); }

MediaKind kind_of_content(const Path& path) {
  const FileBytes bytes(path);
  if (bytes.view().empty()) return MediaKind::kOther;
  const std::string_view format = train::picture_format(bytes.view());
  if (format != "AVIF" && train::is_animation(bytes.view())) return MediaKind::kVideo;
  if (!format.empty())
    return !train::is_image_file(path) && is_jpeg_stream(bytes.view()) ? MediaKind::kVideo
                                                                       : MediaKind::kPicture;
  return is_video_type(bytes.media_type()) ? MediaKind::kVideo : MediaKind::kOther;
}

MediaKind kind_of(const Path& path) {
  static const std::set<std::string> videos = {".avi", ".flv", ".gif",  ".h264", ".h265", ".m4v",
                                               ".mkv", ".mov", ".mp4",  ".mpeg", ".mpg",  ".mts",
                                               ".ogv", ".ts",  ".webm", ".wmv",  ".y4m"};
  const MediaKind kind = kind_of_content(path);
  std::error_code ignored;
  if (kind != MediaKind::kOther || fs::is_other(path, ignored)) return kind;
  if (videos.contains(extension_of(path))) return MediaKind::kVideo;
  return train::is_image_file(path) ? MediaKind::kPicture : MediaKind::kOther;
}

FileBytes::FileBytes(const Path& path) {
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored)) file_ = g_mapped_file_new(path.c_str(), FALSE, nullptr);
}

FileBytes::~FileBytes() {
  if (file_) g_mapped_file_unref(file_);
}

std::string_view FileBytes::view() const {
  if (!file_) return {};
  return {g_mapped_file_get_contents(file_), g_mapped_file_get_length(file_)};
}

std::string FileBytes::media_type() const {
  const std::string_view head = view().substr(0, kSniffedBytes);
  if (head.empty()) return {};
  start_gstreamer();
  GstTypeFindProbability probability = GST_TYPE_FIND_NONE;
  g_autoptr(GstCaps) caps = gst_type_find_helper_for_data(
      nullptr, reinterpret_cast<const guint8*>(head.data()), head.size(), &probability);
  if (!caps || probability < GST_TYPE_FIND_POSSIBLE) return {};
  // The finders of raw streams look for start codes anywhere, and so see them in model files too.
  static const std::set<std::string> raw = {"video/mpeg", "video/x-h263", "video/x-h264", "video/x-h265"};
  const std::string type = media_type_of(caps);
  return raw.contains(type) && !head.starts_with(std::string_view("\0\0", 2)) ? "" : type;
}

}  // namespace subcat::tool
