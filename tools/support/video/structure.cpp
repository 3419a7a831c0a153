#include "support/video/structure.h"

#include <gst/gst.h>
#include <cstring>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <vector>

namespace subcat::tool {
namespace {

template <typename Integer>
Integer unaligned(const char* bytes) {
  Integer value = 0;
  std::memcpy(&value, bytes, sizeof(value));
  return value;
}

struct Mp4Box {
  std::string_view type;
  std::string_view content;
  bool whole = true;
};

std::vector<Mp4Box> boxes_in(std::string_view rest) {
  std::vector<Mp4Box> boxes;
  while (rest.size() >= 8) {
    uint64_t size = GUINT32_FROM_BE(unaligned<guint32>(rest.data()));
    const size_t header = size == 1 && rest.size() >= 16 ? 16 : 8;
    if (header == 16) size = GUINT64_FROM_BE(unaligned<guint64>(rest.data() + 8));
    if (size < header) break;
    boxes.push_back({rest.substr(4, 4), rest.substr(header, size - header), size <= rest.size()});
    rest.remove_prefix(header + boxes.back().content.size());
  }
  return boxes;
}

std::string_view box_in(std::string_view parent, std::string_view type) {
  for (const Mp4Box& box : boxes_in(parent)) {
    if (box.type == type) return box.content;
  }
  return {};
}

// Only boxes of media count, as some cameras append data of their own.
bool mp4_is_cut(std::string_view bytes) {
  const std::vector<Mp4Box> boxes = boxes_in(bytes);
  return std::any_of(boxes.begin(), boxes.end(), [](const Mp4Box& box) {
    return !box.whole && (box.type == "mdat" || box.type == "moof" || box.type == "moov");
  });
}

// The walk goes on inside the segment and its clusters, whose sizes a live recording does not state. It reads
// every block's size, as the demuxer takes a wrong one for the end of the file.
bool matroska_is_cut(std::string_view rest) {
  constexpr std::string_view kSegment = "\x18\x53\x80\x67";
  constexpr std::string_view kCluster = "\x1F\x43\xB6\x75";
  const auto number_length = [&](size_t at) -> size_t {
    return at < rest.size() ? std::countl_zero(static_cast<uint8_t>(rest[at])) + 1 : 1;
  };
  while (!rest.empty()) {
    const size_t id_length = number_length(0);
    const size_t size_length = number_length(id_length);
    if (id_length > 4 || size_length > 8 || id_length + size_length > rest.size()) return true;
    const uint64_t unknown = (uint64_t{1} << (7 * size_length)) - 1;
    uint64_t size = 0;
    for (const char byte : rest.substr(id_length, size_length)) size = size << 8 | static_cast<uint8_t>(byte);
    size &= unknown;
    const std::string_view id = rest.substr(0, id_length);
    rest.remove_prefix(id_length + size_length);
    if (size == unknown) continue;
    if (size > rest.size()) return true;
    if (id == kSegment) rest = rest.substr(0, size);
    if (id != kSegment && id != kCluster) rest.remove_prefix(size);
  }
  return false;
}

bool avi_is_cut(std::string_view rest) {
  while (rest.size() >= 8 && rest.starts_with("RIFF")) {
    const uint32_t size = GUINT32_FROM_LE(unaligned<guint32>(rest.data() + 4));
    rest.remove_prefix(8);
    if (size > rest.size()) return size != UINT32_MAX;  // Which a writer to a pipe puts for "unknown".
    rest.remove_prefix(size);
  }
  return false;
}

// Packets of 192 and 204 bytes are those of camcorders and of broadcasts.
bool transport_stream_is_cut(std::string_view bytes) {
  const auto ends_with_packets = [&](size_t size, size_t after_sync) {
    return bytes.size() >= 2 * size && bytes[bytes.size() - after_sync] == 'G' &&
           bytes[bytes.size() - after_sync - size] == 'G';
  };
  return !ends_with_packets(188, 188) && !ends_with_packets(192, 188) && !ends_with_packets(204, 204);
}

bool jpeg_stream_is_cut(std::string_view bytes) {
  const size_t last = bytes.rfind("\xFF\xD8\xFF");
  return last != std::string_view::npos && bytes.find("\xFF\xD9", last) == std::string_view::npos;
}

bool ogg_is_cut(std::string_view bytes) {
  constexpr int kLastPage = 4;
  const size_t page = bytes.rfind("OggS");
  return page >= bytes.size() - 5 || (bytes[page + 5] & kLastPage) == 0;
}

// Its frames are all of one size.
bool y4m_is_cut(std::string_view bytes) {
  const size_t first = bytes.find("FRAME\n");
  const size_t second = bytes.find("FRAME\n", first + 1);
  return second != std::string_view::npos && (bytes.size() - first) % (second - first) != 0;
}

}  // namespace

bool is_cut_short(std::string_view bytes, const std::string& media_type) {
  static const std::map<std::string, bool (*)(std::string_view)> checks = {
      {"application/ogg", ogg_is_cut},           {"application/x-3gp", mp4_is_cut},
      {"application/x-yuv4mpeg", y4m_is_cut},    {"image/jpeg", jpeg_stream_is_cut},
      {"video/mpegts", transport_stream_is_cut}, {"video/ogg", ogg_is_cut},
      {"video/quicktime", mp4_is_cut},           {"video/webm", matroska_is_cut},
      {"video/x-matroska", matroska_is_cut},     {"video/x-msvideo", avi_is_cut}};
  const auto check = checks.find(media_type);
  return !bytes.empty() && check != checks.end() && check->second(bytes);
}

std::optional<Mp4Movie> read_mp4_movie(std::string_view bytes) {
  const std::string_view moov = box_in(bytes, "moov");
  const std::string_view header = box_in(moov, "mvhd");
  if (header.size() < 32) return std::nullopt;
  const bool wide = header[0] == 1;  // Version 1 has times of 64 bits.
  const char* scale = header.data() + (wide ? 20 : 12);
  const uint64_t ticks =
      wide ? GUINT64_FROM_BE(unaligned<guint64>(scale + 4)) : GUINT32_FROM_BE(unaligned<guint32>(scale + 4));
  Mp4Movie movie{
      static_cast<size_t>(scale + 4 - bytes.data()), wide ? 8U : 4U,
      static_cast<double>(ticks) / std::max<uint32_t>(GUINT32_FROM_BE(unaligned<guint32>(scale)), 1)};
  int videos = 0;
  for (const Mp4Box& track : boxes_in(moov)) {
    const std::string_view handler = box_in(box_in(track.content, "mdia"), "hdlr");
    if (track.type != "trak" || handler.size() < 12 || handler.substr(8, 4) != "vide") continue;
    ++videos;
    movie.video_is_edited = !box_in(track.content, "edts").empty();
  }
  return videos == 1 ? std::optional(movie) : std::nullopt;
}

}  // namespace subcat::tool
