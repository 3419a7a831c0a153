#include "media/damage.h"

#include <algorithm>
#include <optional>
#include <set>

namespace subcat::media {
namespace {

std::recursive_mutex damage_mutex;  // Guards `listeners`, and each one's `first_`.
std::set<void*> listeners;

void on_log(void* context, int level, const char* format, va_list arguments) {
  if (!context || level > AV_LOG_ERROR) return;
  const AVClass* kind = *static_cast<const AVClass**>(context);
  void* owner = kind == avformat_get_class()  ? static_cast<AVFormatContext*>(context)->opaque
                : kind == avcodec_get_class() ? static_cast<AVCodecContext*>(context)->opaque
                                              : nullptr;
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  const std::lock_guard lock(damage_mutex);
  if (listeners.contains(owner)) static_cast<Damage*>(owner)->note(text.data());
}

// The last bytes that the demuxer read, if they can be had again.
std::optional<std::string> last_bytes(AVIOContext* bytes, int64_t count) {
  std::string tail(std::min(count, avio_tell(bytes)), '\0');
  if (avio_seek(bytes, -std::ssize(tail), SEEK_CUR) < 0) return std::nullopt;
  avio_read(bytes, reinterpret_cast<uint8_t*>(tail.data()), static_cast<int>(tail.size()));
  return tail;
}

bool lacks_last_ogg_page(AVIOContext* bytes) {
  constexpr int64_t kLargestPage = 65'307;
  constexpr size_t kFlags = 5;
  constexpr char kLastPage = 4;
  const auto tail = last_bytes(bytes, kLargestPage);
  const size_t page = tail ? tail->rfind("OggS") : std::string::npos;
  return page != std::string::npos &&
         (page + kFlags >= tail->size() || ((*tail)[page + kFlags] & kLastPage) == 0);
}

}  // namespace

Damage::Damage() {
  const std::lock_guard lock(damage_mutex);
  listeners.insert(this);
}

Damage::~Damage() {
  const std::lock_guard lock(damage_mutex);
  listeners.erase(this);
}

void Damage::listen() { av_log_set_callback(on_log); }

void Damage::note(const std::string& cause) {
  const std::lock_guard lock(damage_mutex);
  if (first_.empty()) first_ = cause.substr(0, cause.find('\n'));
}

void Damage::watch(const AVFormatContext& demuxer, const AVPacket& packet) {
  // Broadcast formats also flag the joint of two whole recordings.
  if ((packet.flags & AV_PKT_FLAG_CORRUPT) != 0 && (demuxer.iformat->flags & AVFMT_TS_DISCONT) == 0)
    note("a packet is incomplete");
  bytes_used_ = std::max(bytes_used_, packet.pos + packet.size);
  if (packet.pts == AV_NOPTS_VALUE) return;
  const int64_t end =
      nanoseconds(av_sat_add64(packet.pts, packet.duration), *demuxer.streams[packet.stream_index]);
  if (reached_ > 0 && end > reached_) longest_step_ = std::max(longest_step_, end - reached_);
  reached_ = std::max(reached_, end);
}

// Some demuxers take a cut for a normal end.
bool Damage::ends_early(const AVFormatContext& demuxer) const {
  const std::string_view format = demuxer.iformat->name;
  const int64_t size = avio_tell(demuxer.pb);
  if (format == "yuv4mpegpipe") return bytes_used_ < size;
  if (format == "ogg") return lacks_last_ogg_page(demuxer.pb);
  if (format == "gif") return last_bytes(demuxer.pb, 1).value_or(";") != ";";
  if (int64_t packet = 0;
      format == "mpegts" && av_opt_get_int(demuxer.priv_data, "ts_packetsize", 0, &packet) >= 0 && packet > 0)
    return size % packet != 0;
  // Others only estimate their duration.
  constexpr double kSlack = 0.25e9;
  const bool exact = format == "matroska,webm" || format == "flv" || format == "asf";
  return exact && demuxer.duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
         static_cast<double>(reached_) + 2 * static_cast<double>(longest_step_) + kSlack <
             1e3 * static_cast<double>(demuxer.duration);
}

std::string Damage::verdict(const AVFormatContext& demuxer) const {
  const std::lock_guard lock(damage_mutex);
  if (!first_.empty()) return "the file is truncated or damaged: " + first_;
  if (demuxer.pb->error < 0)
    return "the file is truncated, as reading failed: " + describe(demuxer.pb->error);
  return ends_early(demuxer) ? "the file is truncated or damaged: it ends too soon" : "";
}

}  // namespace subcat::media
