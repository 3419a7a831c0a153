#include "media/media.h"

#include <algorithm>
#include <span>

#include "media/damage.h"
#include "media/file.h"
#include "media/input.h"

namespace subcat::media {
namespace {

bool states_duration(const AVFormatContext& demuxer) {
  return demuxer.duration > 0 ||
         std::ranges::any_of(std::span(demuxer.streams, demuxer.nb_streams),
                             [](const AVStream* stream) { return stream->duration > 0; });
}

Resource probe(const Origin& origin) try {
  Damage::listen();
  Input input(origin);
  const std::string& type = input.media_type();
  if (type.starts_with("multipart/") || type.ends_with("mpegurl") || type.ends_with("mpegURL"))
    return Resource::kStream;
  const bool has_length = avio_size(input.bytes()) > 0;
  if (has_length && type.starts_with("image/")) return Resource::kPicture;
  const std::string_view format = input.format().name;
  if (format == "hls" || format == "dash") return Resource::kStream;
  if (has_length) return format.ends_with("_pipe") ? Resource::kPicture : Resource::kVideo;
  return states_duration(*input.open_demuxer()) ? Resource::kVideo : Resource::kStream;
} catch (const UnreachableError&) {
  return Resource::kUnreachable;
} catch (const Error&) {
  return Resource::kVideo;
}

std::string download(const Origin& origin, size_t most_bytes) {
  const Input input(origin);
  const int64_t size = avio_size(input.bytes());
  if (size < 0 || static_cast<size_t>(size) > most_bytes) throw Error("is too large for a picture");
  std::string bytes(size, '\0');
  if (avio_read(input.bytes(), reinterpret_cast<uint8_t*>(bytes.data()), static_cast<int>(size)) != size)
    throw Error("the download broke off");
  return bytes;
}

}  // namespace

extern "C" SUBCAT_API const Library subcat_media = {open_file, probe, download};

}  // namespace subcat::media
