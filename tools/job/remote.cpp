#include "job/remote.h"

#include <fmt/core.h>

#include "console/interruption.h"
#include "output/pending_file.h"
#include "picture/picture_format.h"
#include "video/containers.h"
#include "video/media_library.h"
#include "video/pipeline.h"

namespace subcat::tool {
namespace {

bool is_camera_device(const Path& path) {
  std::error_code ignored;
  if (fs::is_character_file(path, ignored))
    return fs::canonical(path, ignored).filename().string().starts_with("video");
  // A camera may be unplugged at the start.
  return path.native().starts_with("/dev/video") || path.native().starts_with("/dev/v4l/");
}

void ask_web_server(Input& input) {
  using enum media::Resource;
  constexpr size_t kMostPictureBytes = size_t{1} << 30;
  const media::Origin origin{.url = input.address->uri(), .ca_file = input.ca_file, .stopped = interrupted};
  const media::Resource resource = media_library().probe(origin);
  const Path name = Path(input.address->path()).filename();
  input.name = name.empty() || name.native().starts_with('.') ? "download" : name;
  // A camera is waited for, but a file is not.
  input.live = resource == kStream ||
               (resource == kUnreachable && !names_a_container(name) && !train::is_image_file(name));
  if (resource != kPicture) return;
  try {
    input.download =
        std::make_shared<Descriptor>(temporary_file(media_library().download(origin, kMostPictureBytes)));
  } catch (const Error& error) {
    throw Error(input.path, error.what());
  }
  input.address.reset();
  input.kind = kind_of_content(input.file());
}

}  // namespace

std::optional<Input> as_remote(const std::string& argument, const Path& ca_file) {
  Input input{.path = argument, .kind = MediaKind::kVideo, .live = true, .ca_file = ca_file};
  if (is_camera_device(argument)) return input;
  if (!is_uri(argument) || argument.starts_with("file://")) return std::nullopt;
  const Address& address = input.address.emplace(argument);
  input.path = address.shown();
  start_gstreamer();
  if (!gst_uri_protocol_is_supported(GST_URI_SRC, address.scheme.c_str()))
    throw Error(input.path, fmt::format("no GStreamer plugin here reads {}://", address.scheme));
  if (address.scheme == "http" || address.scheme == "https") ask_web_server(input);
  return input;
}

}  // namespace subcat::tool
